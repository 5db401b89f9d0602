import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { Disclosure } from "../ui/disclosure";
import { Text } from "../ui/text";
import { figure } from "./words";

/** One colour of a chart. */
export interface Series<Row> {
  name: string;
  fill: string;
  of: (row: Row) => number;
}

export function Card({
  title,
  lead,
  wide,
  children,
}: {
  title: string;
  lead: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={title}
      className={clsx(
        "grid min-w-0 grid-cols-1 content-start gap-3 rounded-xl border p-4",
        wide && "lg:col-span-2",
      )}
    >
      <header>
        <h2 className="text-lg font-semibold">{title}</h2>
        <p className="text-sm text-soft">{lead}</p>
      </header>
      {children}
    </section>
  );
}

export function Legend({ series }: { series: Series<never>[] }): ReactNode {
  return (
    <div aria-hidden className="flex flex-wrap gap-x-4 gap-y-1 text-sm text-soft">
      {series.map(({ name, fill }) => (
        <span key={name} className="flex items-center gap-1.5">
          <span className={clsx("size-2.5 rounded-xs", fill)} /> {name}
        </span>
      ))}
    </div>
  );
}

/** A row's parts, end to end. Their container gives the direction and the whole length. */
export function Parts<Row>({ row, series }: { row: Row; series: Series<Row>[] }): ReactNode {
  return series.map(
    ({ name, fill, of }) =>
      of(row) > 0 && <span key={name} className={fill} style={{ flex: `${of(row)} 0 1px` }} />,
  );
}

export const totalOf = <Row,>(row: Row, series: Series<Row>[]): number =>
  series.reduce((sum, { of }) => sum + of(row), 0);

/** Text, which leads to the proposals behind it where the history can find them. */
export function Label({ href, children }: { href?: string; children: string }): ReactNode {
  const text = <Text>{children}</Text>;
  return href ? (
    <Link href={href} prefetch={false} className="link">
      {text}
    </Link>
  ) : (
    text
  );
}

export type Column<Row> = Pick<Series<Row>, "name"> & { of: (row: Row) => number | string };

interface Rows<Row> {
  /** What a row is. */
  head: string;
  rows: Row[];
  label: (row: Row) => string;
  href?: (row: Row) => string;
}

/** The numbers behind a chart. */
export function Numbers<Row>({
  head,
  rows,
  label,
  href,
  columns,
}: Rows<Row> & { columns: Column<Row>[] }): ReactNode {
  const title = `Numbers by ${head.toLowerCase()}`;
  return (
    <Disclosure summary={<span className="text-sm text-soft">{title}</span>}>
      <div role="group" aria-label={title} tabIndex={0} className="max-h-96 overflow-auto">
        <table className="w-full text-right text-sm tabular-nums">
          <thead className="sticky top-0 bg-card text-soft">
            <tr className="*:py-1 *:pl-3 *:align-bottom *:font-semibold *:first:pl-0 *:first:text-left">
              {[head, ...columns.map(({ name }) => name)].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} className="border-t *:py-1">
                <th scope="row" className="min-w-28 text-left font-normal">
                  <Label href={href?.(row)}>{label(row)}</Label>
                </th>
                {columns.map(({ name, of }) => (
                  <td key={name} className="pl-3">
                    {of(row).toLocaleString("en")}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Disclosure>
  );
}

/** A bar for each of the first rows, and the numbers of them all. */
export function Bars<Row>({
  series,
  columns = [],
  most = 8,
  ...table
}: Rows<Row> & { series: Series<Row>[]; columns?: Column<Row>[]; most?: number }): ReactNode {
  const { rows, label, href } = table;
  if (rows.length === 0) return <p className="text-soft">None in this period.</p>;
  const shown = rows.slice(0, most);
  const longest = Math.max(1, ...shown.map((row) => totalOf(row, series)));
  return (
    <>
      {series.length > 1 && <Legend series={series} />}
      <ul className="grid grid-cols-1 gap-2">
        {shown.map((row, index) => (
          <li key={index} className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-0.5 text-sm">
            <span>
              <Label href={href?.(row)}>{label(row)}</Label>
            </span>
            <span className="tabular-nums">{figure(totalOf(row, series))}</span>
            <span
              aria-hidden
              className="col-span-2 flex h-2 min-w-fit gap-px overflow-hidden rounded-xs"
              style={{ width: `${(100 * totalOf(row, series)) / longest}%` }}
            >
              <Parts row={row} series={series} />
            </span>
          </li>
        ))}
      </ul>
      {rows.length > most && (
        <p className="text-sm text-soft">
          And {figure(rows.length - most)} more, in the numbers below.
        </p>
      )}
      <Numbers {...table} columns={[...series, ...columns]} />
    </>
  );
}
