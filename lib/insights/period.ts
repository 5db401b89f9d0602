export const periods = {
  "7d": { name: "7 days", span: "day", length: 7 },
  "30d": { name: "30 days", span: "day", length: 30 },
  "90d": { name: "90 days", span: "day", length: 90 },
  "12m": { name: "12 months", span: "month", length: 12 },
} as const;
export type Period = keyof typeof periods;

/** The first day of each of its days or months, in UTC. The last of them is still running. */
export function startsOf(period: Period, now: Date): string[] {
  const { span, length } = periods[period];
  const [year, month, date] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  return Array.from({ length }, (_, index) => {
    const back = length - 1 - index;
    const start =
      span === "day" ? Date.UTC(year, month, date - back) : Date.UTC(year, month - back);
    return new Date(start).toISOString().slice(0, 10);
  });
}
