import { day } from "@/lib/gate/clocks";
import { reasons } from "@/lib/gate/content";
import type { Band } from "@/lib/insights/read-sums";
import { counted, spanOf } from "../ui/words";

export const figure = (count: number): string => count.toLocaleString("en");

/** Only all is 100%, and only none is 0%. */
export function share(part: number, whole: number): string {
  if (whole === 0) return "–";
  const percent = Math.round((100 * part) / whole);
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

const duration = (seconds: number): string =>
  seconds % day === 0 ? counted(seconds / day, "day") : spanOf(seconds);

export function bandWords({ over, upTo }: Band): string {
  if (over === 0) return `up to ${duration(upTo)}`;
  if (upTo === Infinity) return `over ${duration(over)}`;
  const [from, to] = [duration(over), duration(upTo)];
  const [count = "", unit = ""] = from.split(" ");
  return `${to.includes(unit) ? count : from} to ${to}`;
}

export const reasonWords = (code: string): string =>
  Object.entries(reasons).find(([one]) => one === code)?.[1] ?? code;

const dates = {
  day: new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" }),
  month: new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" }),
};

export const dateWords = (start: string, span: keyof typeof dates): string =>
  dates[span].format(new Date(start));
