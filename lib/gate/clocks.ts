export const minute = 60;
export const hour = 60 * minute;
/** Nobody has read a packet in less. */
export const hastySeconds = 3;

export const day = 24 * hour;

export const defaultReviewSeconds = day;
export const defaultGrantSeconds = hour;
export const longestGrantSeconds = day;
export const blockSeconds = day;
/** How long no rule allows what a person answered with anything but yes. */
export const holdSeconds = day;

export function later(start: Date, seconds: number): Date {
  return new Date(start.getTime() + seconds * 1000);
}

/** A duration such as "90s", "15m", "4h" or "30d". */
export const durationPattern = /^([1-9]\d{0,5})([smhd])$/;

export function secondsIn(duration: string | undefined): number | undefined {
  const [, count, unit = ""] = durationPattern.exec(duration ?? "") ?? [];
  const seconds = { s: 1, m: minute, h: hour, d: day }[unit];
  return seconds && seconds * Number(count);
}

/** Only a time with its zone names one moment. */
export function momentOf(value: unknown): number {
  const zoned =
    typeof value === "string" && /^\d{4}-\d\d-\d\dT[\d:.]{5,18}(Z|[+-]\d\d:\d\d)$/.test(value);
  return zoned ? Date.parse(value) : NaN;
}
