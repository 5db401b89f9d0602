import Big from "big.js";

/** A JSON number, or a string of plain digits. */
export function isDecimal(value: unknown): value is number | string {
  return (
    typeof value === "number" ||
    (typeof value === "string" && /^-?(0|[1-9]\d{0,59})(\.\d{1,60})?$/.test(value))
  );
}

export function decimalOf(value: unknown): Big | undefined {
  return isDecimal(value) ? new Big(value) : undefined;
}

/** Below zero if `a` is less, and exact: rounding can make two numbers equal, but never swap them. */
export function orderOf(a: unknown, b: unknown): number | undefined {
  if (!isDecimal(a) || !isDecimal(b)) return undefined;
  return Number(a) - Number(b) || (a === b ? 0 : new Big(a).cmp(b));
}

/** The exact total, unless one of the values is not a number. */
export function totalOf(values: unknown[]): Big | undefined {
  return values.reduce<Big | undefined>((sum, value) => {
    const next = decimalOf(value);
    return next && sum?.plus(next);
  }, new Big(0));
}
