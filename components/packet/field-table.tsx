import clsx from "clsx";
import type { ReactNode } from "react";

export function FieldTable({ children }: { children: ReactNode }): ReactNode {
  return <dl className="divide-y rounded-lg border bg-card">{children}</dl>;
}

/** A `wide` row has its name above the value, which then gets the whole width. */
export function FieldRow({
  name,
  wide,
  children,
}: {
  name: ReactNode;
  wide?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      className={clsx(
        "grid px-3 py-1.75",
        wide
          ? "grid-cols-1 gap-1.5 pb-3"
          : "grid-cols-[minmax(0,max(28%,6rem))_minmax(0,1fr)] gap-3",
      )}
    >
      <dt className="text-soft">{name}</dt>
      <dd className="grid grid-cols-1 content-start gap-1">{children}</dd>
    </div>
  );
}
