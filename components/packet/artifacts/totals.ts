import type { Field } from "@/lib/gate/action-type";
import { totalOf } from "@/lib/gate/decimal";
import type { Json } from "@/lib/gate/json";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { child } from "@/lib/gate/path";
import type { Scope } from "@/lib/gate/scope";

/** Whether some row names a currency of its own, other than the one that the type says. */
export function mixesCurrencies(rows: Json[], field: Field, scope: Scope): boolean {
  const named = rows
    .map((row) => child(row, "currency"))
    .filter((code) => typeof code === "string");
  return (
    new Set(
      [...named.map((code) => code.toUpperCase()), currencyOf(field, scope)?.code].filter(Boolean),
    ).size > 1
  );
}

/** What a table's `total` column adds up to, in words. */
export function describeTotal(rows: Json[], field: Field, scope: Scope): string | undefined {
  const { total: column } = field;
  if (column === undefined) return undefined;
  if (mixesCurrencies(rows, field, scope)) return "no total, since the currencies differ";
  const amounts = rows.map((row) => child(row, column));
  const sum = totalOf(amounts)?.toFixed();
  if (sum === undefined) return `no total, since some ${column} is not a number`;
  const negatives = amounts.filter((amount) => Number(amount) < 0).length;
  const total = `${formatMoney(sum, currencyOf(field, scope)) ?? sum} in total`;
  return negatives > 0 ? `${total}, net of ${negatives} negative` : total;
}
