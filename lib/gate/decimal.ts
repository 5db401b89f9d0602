import Big from "big.js";

/** A JSON number, or a string of plain digits, as an exact decimal. */
export function decimalOf(value: unknown): Big | undefined {
  if (typeof value === "number") return new Big(value);
  const plain = typeof value === "string" && /^-?(0|[1-9]\d{0,59})(\.\d{1,60})?$/.test(value);
  return plain ? new Big(value) : undefined;
}

/** The exact total, unless one of the values is not a number. */
export function totalOf(values: unknown[]): Big | undefined {
  return values.reduce<Big | undefined>((sum, value) => {
    const next = decimalOf(value);
    return next && sum?.plus(next);
  }, new Big(0));
}
