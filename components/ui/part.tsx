import type { ReactNode } from "react";

/** One titled part of a long form. */
export function Part({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="grid grid-cols-1 gap-3 border-t pt-5 first:border-0 first:pt-0">
      <header>
        <h2 className="text-lg font-semibold">{title}</h2>
        {lead && <p className="text-sm text-soft">{lead}</p>}
      </header>
      {children}
    </section>
  );
}
