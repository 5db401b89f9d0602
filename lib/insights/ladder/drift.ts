import { fieldsOf, nameOf, type Definition } from "@/lib/gate/action-type";
import { isAmount } from "@/lib/gate/approved-values";
import { isDecimal } from "@/lib/gate/decimal";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { inUsualCurrency, quantile, valueIn, type Call } from "./calls";

const leastInHalf = 5;
/** A median has drifted at this many times what it was, or that much less. */
const amountFactor = 1.5;
/** And destinations when the share of new ones has risen by this much. */
const newShareRise = 0.25;

/** How the later half of the runs differs from the earlier. */
export interface Drift {
  name: string;
  earlier: string;
  later: string;
  drifted: boolean;
}

function halves(calls: Call[]): [earlier: Call[], later: Call[]] | undefined {
  const middle = Math.floor(calls.length / 2);
  return middle >= leastInHalf ? [calls.slice(middle), calls.slice(0, middle)] : undefined;
}

function amountDrift(all: Call[], type: Definition, path: string): Drift[] {
  const field = type.fields?.[path] ?? {};
  const calls = inUsualCurrency(all, type, path).filter((call) => isDecimal(valueIn(call, path)));
  const [earlier, later] = (halves(calls) ?? []).map((half) =>
    quantile(
      half.map((call) => valueIn(call, path)),
      0.5,
      (a, b) => Number(a) - Number(b),
    ),
  );
  if (!calls[0] || !isDecimal(earlier) || !isDecimal(later)) return [];
  const code = valueIn(calls[0], field.currency ?? "") ?? field.currency;
  const currency =
    typeof code === "string" ? currencyOf({ ...field, currency: code }, {}) : undefined;
  const shown = (value: string | number): string => formatMoney(value, currency) ?? String(value);
  const [was, is] = [Math.abs(Number(earlier)), Math.abs(Number(later))];
  const drifted = Math.max(was, is) > Math.min(was, is) * amountFactor;
  return [
    { name: `Median ${nameOf(type, path)}`, earlier: shown(earlier), later: shown(later), drifted },
  ];
}

/** Each half is held against as many calls before it, or an agent's first ones would all be new. */
function destinationDrift(calls: Call[]): Drift[] {
  const sent = calls.filter(({ destinations }) => destinations.length > 0);
  const third = Math.floor(sent.length / 3);
  if (third < leastInHalf) return [];
  const [latest = [], middle = [], first = []] = [0, 1, 2].map((n) =>
    sent.slice(n * third, (n + 1) * third),
  );
  function newShare(some: Call[], before: Call[]): number {
    const known = new Set(before.flatMap(({ destinations }) => destinations));
    return (
      some.filter(({ destinations }) => destinations.some((one) => !known.has(one))).length / third
    );
  }
  const [earlier, later] = [newShare(middle, first), newShare(latest, middle)];
  const shown = (share: number): string => `${Math.round(share * 100)}%`;
  const drifted = later - earlier >= newShareRise;
  return [
    { name: "Runs with a new destination", earlier: shown(earlier), later: shown(later), drifted },
  ];
}

/** `calls` has the latest first. */
export function driftOf(calls: Call[], type: Definition): Drift[] {
  return [
    ...fieldsOf(type, isAmount).flatMap(([path]) => amountDrift(calls, type, path)),
    ...destinationDrift(calls),
  ];
}
