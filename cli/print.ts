/** A result, which a script may read. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Progress, warnings and errors, kept apart from results. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** One line that says why. Node.js leaves the message empty when every address of a host fails. */
export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  const text = error instanceof Error ? error.message : String(error);
  return text.trim().replace(/\s+/g, " ").replace(/\.$/, "");
}

export function printTable(headings: string[], rows: string[][]): void {
  const lines = [headings, ...rows].map((row) => row.map((cell) => cell || "-"));
  const widths = headings.map((_, column) =>
    lines.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of lines) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join("  ").trimEnd());
  }
}
