export interface Chance {
  /** A whole number, with both ends included. */
  between: (least: number, most: number) => number;
  /** The same, but each doubling is as likely as the next, as with prices and delays. */
  skewed: (least: number, most: number) => number;
  pick: <Item>(items: readonly Item[]) => Item;
}

/** The same seed gives the same draws. */
export function chanceOf(seed: number): Chance {
  // The Park-Miller generator.
  const modulus = 2 ** 31 - 1;
  let state = seed;
  const next = (): number => (state = (state * 48_271) % modulus) / modulus;
  const between: Chance["between"] = (least, most) =>
    least + Math.floor(next() * (most - least + 1));
  return {
    between,
    skewed: (least, most) => Math.round(least * (most / least) ** next()),
    pick: (items) => items[between(0, items.length - 1)] as (typeof items)[number],
  };
}
