import type { ReactNode } from "react";

export function Page({
  title,
  lead,
  children,
}: {
  title: ReactNode;
  lead: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-6xl grid-cols-1 gap-6 p-4 md:px-9 md:py-6">
        <header className="grid gap-1">
          <h1 className="text-xl font-semibold tracking-tight wrap-anywhere md:text-2xl">
            {title}
          </h1>
          <p className="text-soft">{lead}</p>
        </header>
        {children}
      </div>
    </div>
  );
}

export function Section({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="grid min-w-0 grid-cols-1 content-start gap-1.5">
      <h2 className="text-sm font-semibold text-soft">{title}</h2>
      {children}
    </section>
  );
}
