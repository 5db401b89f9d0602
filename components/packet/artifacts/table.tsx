import { memo, useMemo, type ReactNode } from "react";
import type { Field } from "@/lib/gate/action-type";
import type { ItemOutcome } from "@/lib/gate/content";
import type { JsonObject } from "@/lib/gate/json";
import { currencyOf, formatMoney, type Currency } from "@/lib/gate/money";
import { child } from "@/lib/gate/path";
import type { Scope } from "@/lib/gate/scope";
import { LongText, useFolded } from "../../ui/folded";
import { counted } from "../../ui/words";
import { StatusTag } from "../status";
import { Absent, Value } from "../value";
import { describeTotal, mixesCurrencies } from "./totals";
import { useFound } from "./use-found";

const mostColumns = 8;

interface Layout {
  columns: string[];
  /** Some rows have fields beyond the columns. */
  overflows: boolean;
  money?: { column?: string; currency?: Currency };
}

const Row = memo(function Row({
  position,
  row,
  layout,
  outcome,
}: {
  position: number;
  row: JsonObject;
  layout: Layout;
  outcome?: ItemOutcome;
}): ReactNode {
  const { columns, overflows, money } = layout;
  const others = overflows ? Object.entries(row).filter(([key]) => !columns.includes(key)) : [];
  return (
    <tr className="border-t align-top *:px-2.5 *:py-1">
      <td className="w-0 text-right text-soft tabular-nums">{position + 1}</td>
      {columns.map((column) => {
        const value = child(row, column);
        const amount = column === money?.column && formatMoney(value, money.currency);
        return (
          <td key={column} className="min-w-24">
            {amount ||
              (value === undefined ? <Absent>not set</Absent> : <Value value={value} budget={4} />)}
          </td>
        );
      })}
      {overflows && (
        <td className="min-w-40">
          {others.length > 0 && <Value value={Object.fromEntries(others)} budget={8} />}
        </td>
      )}
      {outcome && (
        <td>
          <StatusTag status={outcome.status} />{" "}
          {outcome.result !== undefined && <Value value={outcome.result} budget={4} />}
        </td>
      )}
    </tr>
  );
});

/** Each row's outcome: by `id` where rows and outcomes have them, and otherwise by position. */
function outcomesFor(rows: JsonObject[], items: ItemOutcome[]): (ItemOutcome | undefined)[] {
  if (items.length !== rows.length) return [];
  const byId = new Map(items.map((item) => [item.id, item]));
  const matched = rows.map(({ id }) =>
    typeof id === "string" || typeof id === "number" ? byId.get(String(id)) : undefined,
  );
  return byId.size === rows.length && matched.every(Boolean) ? matched : items;
}

export function Table({
  rows,
  field,
  scope,
  items,
  share = 1,
}: {
  rows: JsonObject[];
  field: Field;
  scope: Scope;
  items?: ItemOutcome[];
  share?: number;
}): ReactNode {
  const { layout, total } = useMemo(() => {
    const keys = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    const money = {
      column: field.total,
      currency: mixesCurrencies(rows, field, scope) ? undefined : currencyOf(field, scope),
    };
    return {
      layout: { columns: keys.slice(0, mostColumns), overflows: keys.length > mostColumns, money },
      total: describeTotal(rows, field, scope),
    };
  }, [rows, field, scope]);
  const outcomes = useMemo(() => outcomesFor(rows, items ?? []), [rows, items]);
  const searched = useMemo(
    () => rows.map((row, index) => [row, outcomes[index]?.status]),
    [rows, outcomes],
  );
  const [found, searchBox] = useFound(searched, "Find a row");
  const [shown, more] = useFolded(found, "row", Math.ceil(10 * share));
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <p>
          <b className="font-semibold">{counted(rows.length, "row")}</b>
          {total && (
            <>
              , <b className="font-semibold">{total}</b>
            </>
          )}
          {found.length < rows.length && (
            <span className="text-soft"> ({found.length.toLocaleString("en")} found)</span>
          )}
        </p>
        {searchBox}
      </div>
      <div
        tabIndex={0}
        role="group"
        aria-label="Rows"
        className="max-h-128 overflow-auto rounded-lg border"
      >
        <table className="w-full text-left text-sm">
          <thead className="sticky top-0 bg-page text-soft">
            <tr className="*:px-2.5 *:py-1.5 *:font-semibold">
              <th scope="col" className="text-right">
                #
              </th>
              {layout.columns.map((column) => (
                <th key={column} scope="col">
                  <LongText first={100}>{column}</LongText>
                </th>
              ))}
              {layout.overflows && <th scope="col">Other fields</th>}
              {outcomes.length > 0 && <th scope="col">Outcome</th>}
            </tr>
          </thead>
          <tbody>
            {shown.map((position) => (
              <Row
                key={position}
                position={position}
                row={rows[position] ?? {}}
                layout={layout}
                outcome={outcomes[position]}
              />
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
