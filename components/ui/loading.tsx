import type { ReactNode } from "react";

export function Loading(): ReactNode {
  return (
    <div
      role="status"
      aria-label="Loading"
      className="grid flex-1 content-start gap-4 p-4 *:rounded-lg *:bg-page motion-safe:animate-pulse md:px-9 md:py-6"
    >
      <div className="h-7 w-48" />
      <div className="h-4 w-2/3" />
      <div className="h-40" />
    </div>
  );
}
