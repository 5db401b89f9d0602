import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-lg font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 32 32" className="size-5.5 shrink-0">
        <rect width="32" height="32" rx="8" className="fill-ink" />
        <path
          d="m9 14.5 5 5 9-11M9 24h14"
          strokeWidth="2.6"
          strokeLinecap="round"
          strokeLinejoin="round"
          className="fill-none stroke-card"
        />
      </svg>
      <span>Countersign</span>
    </span>
  );
}
