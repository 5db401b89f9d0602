import type { Display, Field } from "@/lib/gate/action-type";
import { canonical, isObject, type Json } from "@/lib/gate/json";
import { longestRenderedHtml, safeHtml } from "./safe-html";
import { textDiff, type Segment } from "./text-diff";

/** How one value is drawn. What is costly to work out comes with it. */
export type View =
  | { view: Exclude<Display, "diff" | "html"> | "secret" | "default" }
  | { view: "html"; document: string }
  | Comparison;

/** Two values, as JSON text, or the lines of both. */
export type Comparison =
  { view: "diff"; segments: Segment[] } | { view: "change"; before?: string; after?: string };

const isProse = (value: unknown): boolean =>
  typeof value === "string" && (value.length > 80 || value.includes("\n"));

function asLines(value: Json | undefined): string | undefined {
  if (!Array.isArray(value))
    return typeof value === "string" ? value : value == null ? "" : undefined;
  const line = (item: Json): string =>
    typeof item === "string" && /^.+$/.test(item) ? item : canonical(item);
  return value.map((item) => `${line(item)}\n`).join("");
}

export function comparisonOf(
  before: Json | undefined,
  after: Json | undefined,
  { show }: Field = {},
): Comparison {
  const [old, next] = [asLines(before), asLines(after)];
  const bothLists = Array.isArray(before) && Array.isArray(after);
  const neitherList = !Array.isArray(before) && !Array.isArray(after);
  const byLine =
    bothLists ||
    (neitherList && (show === "diff" || show === "code" || [before, after].some(isProse)));
  if (byLine && old !== undefined && next !== undefined && old !== next) {
    return { view: "diff", segments: textDiff(old, next) };
  }
  return { view: "change", before: JSON.stringify(before), after: JSON.stringify(after) };
}

const isText = (value: Json): value is string => typeof value === "string";
const isRows = (value: Json): boolean =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);
const isPatch = (value: Json): boolean =>
  isText(value) && /^--- .*\r?\n\+\+\+ .*\r?\n@@ /m.test(value);

/** A value that does not have the shape its display needs is shown plainly, and so in full. */
const fits: Partial<Record<Display, (value: Json) => boolean>> = {
  table: isRows,
  attachments: isRows,
  command: (value) =>
    isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText)),
  html: (value) => isText(value) && value.length <= longestRenderedHtml,
  ...{ patch: isText, code: isText, diff: isText, body: isText, subject: isText, link: isText },
};

function guess(key: string, value: Json): Display {
  if (isRows(value)) return "table";
  if (isPatch(value)) return "patch";
  if (key === "command" || key === "html") return key;
  return isText(value) && value.includes("\n") ? "body" : "text";
}

/** Displays that say more than a comparison would. Their fact is shown with the other facts. */
const ownView: unknown[] = ["table", "patch", "command", "audience", "html", "attachments"];

export function viewOf(key: string, value: Json, field: Field, before?: Json): View {
  if (before !== undefined && !ownView.includes(field.show))
    return comparisonOf(before, value, field);
  const show = field.show ?? guess(key, value);
  if (fits[show]?.(value) === false) return { view: "text" };
  if (show === "html") return { view: "html", document: safeHtml(value as string) };
  return { view: show === "diff" ? "code" : show };
}
