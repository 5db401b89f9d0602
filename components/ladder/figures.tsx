import type { ReactNode } from "react";

export function Figures({
  title,
  note,
  figures,
  children,
}: {
  title: string;
  note?: ReactNode;
  figures: [name: string, value: ReactNode][];
  children?: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={title}
      className="grid grid-cols-1 content-start gap-2 rounded-xl border px-4 py-3"
    >
      <h3 className="font-semibold">{title}</h3>
      {figures.length > 0 && (
        <dl className="grid grid-cols-1 gap-1">
          {figures.map(([name, value], index) => (
            <div key={index} className="flex flex-wrap justify-between gap-x-3">
              <dt className="text-soft">{name}</dt>
              <dd className="ml-auto text-right tabular-nums">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {children}
      {note && <p className="text-sm text-soft">{note}</p>}
    </section>
  );
}
