import type { Field } from "@/lib/gate/action-type";
import { totalOf } from "@/lib/gate/decimal";
import type { Json } from "@/lib/gate/json";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { child } from "@/lib/gate/path";
import type { Scope } from "@/lib/gate/scope";

/** What a table's `total` column adds up to, in words. */
export function describeTotal(rows: Json[], field: Field, scope: Scope): string | undefined {
  const { total: column } = field;
  if (column === undefined) return undefined;
  const amounts = rows.map((row) => child(row, column));
  const sum = totalOf(amounts)?.toFixed();
  if (sum === undefined) return `no total, since some ${column} is not a number`;
  const negatives = amounts.filter((amount) => Number(amount) < 0).length;
  const total = `${formatMoney(sum, currencyOf(field, scope)) ?? sum} in total`;
  return negatives > 0 ? `${total}, net of ${negatives} negative` : total;
}
