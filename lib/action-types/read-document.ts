import Big from "big.js";
import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { ErrorCode, Scalar } from "yaml";
import type { Steps } from "@/lib/gate/path";
import type { Mistake } from "./mistakes";

export type LocatedMistake = Mistake & { line: number };

/** `value` is absent if there are mistakes. */
export interface ReadDocument {
  value?: unknown;
  mistakes: LocatedMistake[];
  /** The line of this path, or of as much of it as the text has. */
  lineOf: (path: Steps) => number;
}

const syntaxAdvice: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: "This key appears twice. Keep one.",
  MULTIPLE_DOCS: "A second document starts here. Join the two, or apply them as two files.",
  TAB_AS_INDENT: "This line is indented with a tab. Use spaces.",
};
/** What pasting from a page or a chat leaves behind, for which the parser blames something else. */
const lineAdvice: [RegExp, string][] = [
  [/^\s*```/, "This line is a Markdown fence. Remove it, and the one at the end."],
  [/^\s*\/[/*]/, "A comment starts with #, and not with //."],
  [/(^ *|:)\u00a0/, "This line has a no-break space. Type an ordinary space in its place."],
];
const generalAdvice =
  'Check the indentation, commas and brackets, and put text in quotes if it starts with a sign or contains ": "';

/** YAML or JSON, read as it was written or not at all. */
export function readDocument(text: string, isInSchema: (path: Steps) => boolean): ReadDocument {
  const lineCounter = new LineCounter();
  // YAML counts a lone carriage return as a line's end, and the parser does not.
  const lines = text.split(/\r\n?|\n/);
  const document = parseDocument(lines.join("\n"), {
    ...{ schema: "core", merge: true, stringKeys: true, resolveKnownTags: false },
    ...{ lineCounter, prettyErrors: false },
  });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const lineOf = (path: Steps): number => lineAt(offsetOf(document.contents, path));

  // One slip of syntax sets off many more, so only the first is told.
  const [slip] = [...document.errors, ...document.warnings];
  if (slip) {
    const line = lineAt(slip.pos[0]);
    const message =
      lineAdvice.find(([pattern]) => pattern.test(lines[line - 1] ?? ""))?.[1] ??
      syntaxAdvice[slip.code] ??
      `${slip.message}. ${generalAdvice}.`;
    return { mistakes: [{ line, path: [], message }], lineOf };
  }

  const mistakes: LocatedMistake[] = [];
  visit(document, {
    Scalar(_, node, ancestors) {
      const path = pathOf([...ancestors, node]);
      const message = lostComment(node) ?? keepNumber(node, isInSchema(path));
      if (message) mistakes.push({ line: lineAt(node.range?.[0]), path, message });
    },
    Alias(_, node, ancestors) {
      const anchored = node.resolve(document);
      if (anchored && !ancestors.includes(anchored)) return;
      const message = `*${node.source} must refer to an anchor that ends above it. If it is text, put it in quotes.`;
      mistakes.push({ line: lineAt(node.range?.[0]), path: pathOf([...ancestors, node]), message });
    },
  });
  if (mistakes.length > 0) return { mistakes, lineOf };
  try {
    return { value: document.toJS({ maxAliasCount: 1000 }), mistakes, lineOf };
  } catch (error) {
    const message = `${(error as Error).message}. Write the values out, without aliases.`;
    return { mistakes: [{ line: 1, path: [], message }], lineOf };
  }
}

/** In `Refund order #{target.id}`, YAML ends the sentence at the #. */
function lostComment({ type, value, comment }: Scalar): string | undefined {
  if (type !== "PLAIN" || typeof value !== "string" || !/^[{\d]/.test(comment ?? "")) return;
  return "YAML drops everything from the # on. Put the text in quotes, or a space after the # of a comment.";
}

/**
 * Digits that a number would not keep (50.10, 007, a long id) become text, which conditions
 * compare as exact decimals. A JSON Schema tells text from numbers, so there they must be exact.
 */
function keepNumber(node: Scalar, inSchema: boolean): string | undefined {
  const { value, source = "" } = node;
  if (typeof value !== "number" || String(value) === source) return;
  if (inSchema) {
    const isJson = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d{1,3})?$/i.test(source);
    if (isJson && Number.isFinite(value) && new Big(source).eq(value)) return;
  } else if (/^-?\d+(\.\d+)?$/.test(source)) {
    node.value = source;
    return;
  }
  return `${source} would be read as ${value}. Put it in quotes if it is text, or else write the plain number that you mean.`;
}

function pathOf(nodes: readonly unknown[]): Steps {
  return nodes.flatMap<string | number>((node, depth) => {
    if (isSeq(node)) return node.items.indexOf(nodes[depth + 1]);
    return isPair(node) && isScalar(node.key) ? String(node.key.source) : [];
  });
}

function offsetOf(node: unknown, [step, ...rest]: Steps): number | undefined {
  // One value may stand where a list could.
  if (isMap(node) && step === 0) return offsetOf(node, rest);
  if (isMap(node)) {
    const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
    return isScalar(pair?.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
  }
  const item: unknown = isSeq(node) && typeof step === "number" && node.items[step];
  return isNode(item) ? (offsetOf(item, rest) ?? item.range?.[0]) : undefined;
}
