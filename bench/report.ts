const rounds = 5;

export function percentile(samples: number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor((sorted.length * percent) / 100), sorted.length - 1)] ?? NaN;
}

export const median = (samples: number[]): number => percentile(samples, 50);

/** Prints the median, and the range. */
export function report(title: string, samples: number[], decimals = 0): void {
  const at = (percent: number): string => percentile(samples, percent).toFixed(decimals);
  console.log(`${title}: ${at(50)} (${at(0)} to ${at(100)})`);
}

/** Five rounds, after one that warms up. */
export async function inRounds<Figure>(round: () => Promise<Figure>): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (let n = 0; n <= rounds; n++) figures.push(await round());
  return figures.slice(1);
}

/** In milliseconds. */
export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
