/** Prints the median, and the range. */
export function report(title: string, samples: number[]): void {
  const sorted = samples.map(Math.round).sort((a, b) => a - b);
  const median = sorted[Math.floor(sorted.length / 2)] ?? NaN;
  console.log(`${title}: ${median} (${Math.min(...sorted)} to ${Math.max(...sorted)})`);
}
