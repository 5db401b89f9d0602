export const minute = 60;
export const hour = 60 * minute;
export const day = 24 * hour;

export const defaultReviewSeconds = day;
export const defaultGrantSeconds = hour;
export const longestGrantSeconds = day;
export const blockSeconds = day;

export function later(start: Date, seconds: number): Date {
  return new Date(start.getTime() + seconds * 1000);
}
