/** Every bound here holds with this confidence, one-sided. */
export const confidence = 0.95;

/** The chance of at most so many bad runs, if this share of all runs were clean. */
function chanceOfAtMost(bad: number, runs: number, share: number): number {
  let [sum, logWays] = [0, 0];
  for (let count = 0; count <= bad; count++) {
    sum += Math.exp(logWays + count * Math.log(1 - share) + (runs - count) * Math.log(share));
    logWays += Math.log((runs - count) / (count + 1));
  }
  return sum;
}

/** The least share of clean runs that these bear out: the exact bound of Clopper and Pearson. */
export function leastClean(clean: number, runs: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; clean > 0 && step < 30; step++) {
    const share = (low + high) / 2;
    if (chanceOfAtMost(runs - clean, runs, share) > 1 - confidence) high = share;
    else low = share;
  }
  return low;
}

/** How many more runs, all clean, would bear out this share. Undefined if more than `most`. */
export function runsToGo(
  clean: number,
  runs: number,
  share: number,
  most: number,
): number | undefined {
  for (let more = 0; more <= most; more++) {
    if (chanceOfAtMost(runs - clean, runs + more, share) <= 1 - confidence) return more;
  }
  return undefined;
}
