import { day, hour, minute } from "@/lib/gate/clocks";
import { reasons } from "@/lib/gate/content";
import type { Band } from "@/lib/insights/read-sums";
import { counted } from "../ui/words";

export const figure = (count: number): string => count.toLocaleString("en");

/** Only all is 100%, and only none is 0%. */
export function share(part: number, whole: number): string {
  if (whole === 0) return "–";
  const percent = Math.round((100 * part) / whole);
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

const units = Object.entries({ day, hour, minute, second: 1 });

/** In the largest unit that fits its start, as in "30 to 60 seconds". */
export function bandWords({ over, upTo }: Band): string {
  const [unit = "second", size = 1] = units.find(([, seconds]) => seconds <= over) ?? [];
  if (upTo === Infinity) return `over ${counted(over / size, unit)}`;
  return `${over === 0 ? "up" : over / size} to ${counted(upTo / size, unit)}`;
}

export const reasonWords = (code: string): string =>
  Object.entries(reasons).find(([one]) => one === code)?.[1] ?? code;

const dates = {
  day: new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" }),
  month: new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" }),
};

export const dateWords = (start: string, span: keyof typeof dates): string =>
  dates[span].format(new Date(start));
