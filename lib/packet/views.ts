import type { Display, Field } from "@/lib/gate/action-type";
import { canonical, isObject, type Json } from "@/lib/gate/json";
import { isDrawable, safeHtml, type Drawing } from "./safe-html";
import { textDiff, type Segment } from "./text-diff";

type PlainDisplay = Exclude<Display, "diff" | "html">;

/** How one value is drawn. What is costly to work out comes with it. */
export type View =
  | { view: PlainDisplay | "secret" | "default" }
  | ({ view: "html" } & Drawing)
  /** `also` draws the new value again, where that has warnings that a comparison lacks. */
  | (Comparison & { also?: PlainDisplay });

/** Two values, as JSON text, or the lines of both. */
export type Comparison =
  { view: "diff"; segments: Segment[] } | { view: "change"; before?: string; after?: string };

/**
 * Drawing a packet holds up every agent's calls, so all its fields share one allowance of time.
 * Past it they are still complete, only plainer.
 */
export const drawingDeadline = (): number => performance.now() + 250;

const isText = (value: unknown): value is string => typeof value === "string";
const isProse = (value: unknown): boolean =>
  isText(value) && (value.length > 80 || value.includes("\n"));

function asLines(before: Json | undefined, after: Json | undefined, { show }: Field): string[] {
  if (Array.isArray(before) && Array.isArray(after)) {
    // Bare text could pass for another type of item, or for two items.
    const bare = [...before, ...after].every((item) => isText(item) && /^.+$/.test(item));
    return [before, after].map((list) =>
      list.map((item) => `${bare && isText(item) ? item : canonical(item)}\n`).join(""),
    );
  }
  const byLine = show === "diff" || show === "code" || [before, after].some(isProse);
  return byLine ? [before ?? "", after ?? ""].filter(isText) : [];
}

export function comparisonOf(
  before: Json | undefined,
  after: Json | undefined,
  field: Field,
  deadline: number,
): Comparison {
  const [old, next] = asLines(before, after, field);
  if (old !== undefined && next !== undefined && old !== next) {
    return { view: "diff", segments: textDiff(old, next, deadline - performance.now()) };
  }
  return { view: "change", before: JSON.stringify(before), after: JSON.stringify(after) };
}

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
  ...{ html: isText, patch: isText, code: isText, diff: isText, body: isText },
  ...{ subject: isText, link: isText },
};

function guess(key: string, value: Json): Display {
  if (isRows(value)) return "table";
  if (isPatch(value)) return "patch";
  if (key === "command" || key === "html") return key;
  return isText(value) && value.includes("\n") ? "body" : "text";
}

/** Displays that say more than a comparison would. Their fact is shown with the other facts. */
const ownView: unknown[] = ["table", "patch", "audience", "html", "attachments"];

export function viewOf(
  key: string,
  value: Json,
  field: Field,
  { before, deadline }: { before?: Json; deadline: number },
): View {
  const wanted = field.show ?? guess(key, value);
  const show = fits[wanted]?.(value) === false ? "text" : wanted;
  if (before !== undefined && !ownView.includes(field.show)) {
    const warns =
      show === "link" || show === "command" || (show === "money" && !(Number(value) >= 0));
    return { ...comparisonOf(before, value, field, deadline), also: warns ? show : undefined };
  }
  if (show === "html" && isText(value) && isDrawable(value) && performance.now() < deadline) {
    return { view: "html", ...safeHtml(value) };
  }
  return { view: show === "diff" || show === "html" ? "code" : show };
}
