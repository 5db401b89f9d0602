import type { Definition, Field } from "./action-type";
import { isObject, type Json } from "./json";
import { currencyOf, formatMoney } from "./money";
import { valueAt } from "./path";
import type { Scope } from "./scope";
import { secretsAdded, touchesSecret, withoutSecrets } from "./secrets";

/** The owner's words, or with a `path` a value that the agent supplied. */
export interface Part {
  text: string;
  path?: string;
}

export const placeholder = /\{([^{}]*)\}/g;
const longestValue = 80;
/** Not a URL or a command, which may hold a token that nobody has yet marked secret. */
const tellingKeys = ["to", "recipient", "email", "path", "file", "id"];

/** The whole value is always in the packet below, so here it may end in an ellipsis. */
function shortened(text: string): string {
  const line = text.slice(0, longestValue).replace(/\r?\n/g, "⏎").toWellFormed();
  return text.length > longestValue ? `${line}…` : line;
}

export function phraseOf(value: Json | undefined, field: Field = {}, scope?: unknown): string {
  if (value === undefined) return "(not given)";
  if (Array.isArray(value)) {
    const few =
      value.length > 0 && value.length <= 3 && value.every((item) => typeof item !== "object");
    return few
      ? value.map((item) => phraseOf(item)).join(", ")
      : `${value.length.toLocaleString("en")} items`;
  }
  const money = field.show === "money" && formatMoney(value, currencyOf(field, scope));
  return money || shortened(isObject(value) ? JSON.stringify(value) : String(value));
}

export function fill(template: string, type: Definition, scope: Scope): Part[] {
  const shown = withoutSecrets(type, scope);
  return template
    .split(placeholder)
    .map((text, index): Part => {
      if (index % 2 === 0) return { text };
      const path = text.trim();
      return { path, text: phraseOf(valueAt(shown, path), type.fields?.[path], shown) };
    })
    .filter(({ text }) => text !== "");
}

/** What can be said of a type that nobody has described. */
function plainTemplate({ target, params }: Scope): string {
  if (target) return "Run {type} on {target.type} {target.id}";
  const key = tellingKeys.find((one) => Object.hasOwn(params, one));
  return key ? `Run {type}, ${key} {params.${key}}` : "Run {type}";
}

/** Whether a sentence written under this version may quote what a later one keeps secret. */
export function givesAway(type: Definition, later: Definition): boolean {
  const added = secretsAdded(type, later);
  if (!added) return false;
  const quoted =
    type.consequence === undefined
      ? ["target", ...tellingKeys.map((key) => `params.${key}`)]
      : Array.from(type.consequence.matchAll(placeholder), ([, path = ""]) => path.trim());
  return quoted
    .flatMap((path) => [path, type.fields?.[path]?.currency ?? path])
    .some((path) => touchesSecret(added, path));
}

export function sentenceParts(type: Definition, scope: Scope): Part[] {
  return fill(type.consequence ?? plainTemplate(scope), type, scope);
}

export function textOf(parts: Part[]): string {
  return parts.map(({ text }) => text).join("");
}

export function sentenceOf(type: Definition, scope: Scope): string {
  return textOf(sentenceParts(type, scope));
}
