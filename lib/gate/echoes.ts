import type { Definition } from "./action-type";
import type { Outcome } from "./content";
import { isObject, type Json } from "./json";
import { child } from "./path";
import { secretMark, withoutSecrets } from "./secrets";

/** A shorter one is masked only where it is a whole value, or it would be found everywhere. */
const shortestInText = 4;
/** Searching for more would hold up the server, so the whole result is masked instead. */
const mostSecrets = 100;

/** Masks these words in a reply's values and keys, also as JSON, an address or a form spells them. */
export function maskOf(words: string[], mark: string): (reply: Json) => Json {
  const spellings = words
    .filter((word) => word.length >= shortestInText)
    .flatMap((word) => [
      ...new Set([
        word,
        JSON.stringify(word).slice(1, -1),
        encodeURIComponent(word),
        new URLSearchParams({ "": word }).toString().slice(1),
      ]),
    ])
    .sort((a, b) => b.length - a.length);
  // Half a surrogate pair has no canonical form, so a fact with one could not be proposed.
  const inText = (text: string): string =>
    spellings
      .filter((one) => text.includes(one))
      .reduce((pieces, one) => pieces.flatMap((piece) => piece.split(one)), [text])
      .join(mark)
      .toWellFormed();

  function masked(value: Json): Json {
    if (Array.isArray(value)) return value.map(masked);
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, inner]) => [inText(key), masked(inner)]),
      );
    if (value === null || typeof value === "boolean") return value;
    if (words.includes(String(value))) return mark;
    return typeof value === "string" ? inText(value) : value;
  }
  return masked;
}

/** The text and numbers of `whole` that `masked` no longer has. */
function hiddenIn(whole: unknown, masked: unknown): string[] {
  if (typeof whole === "object" && whole)
    return Object.entries(whole).flatMap(([key, inner]) => hiddenIn(inner, child(masked, key)));
  const isWord = typeof whole === "string" || typeof whole === "number";
  return isWord && whole !== masked && whole !== "" ? [String(whole)] : [];
}

/** An outcome whose results repeat none of the secrets in these scopes. */
export function withoutEchoes<Said extends Outcome>(
  type: Definition,
  scopes: unknown[],
  outcome: Said,
): Said {
  const words = [
    ...new Set(scopes.flatMap((scope) => hiddenIn(scope, withoutSecrets(type, scope)))),
  ];
  if (words.length === 0) return outcome;
  const mask = words.length > mostSecrets ? () => secretMark : maskOf(words, secretMark);
  const discreet = <Part extends { result?: Json }>(part: Part): Part =>
    part.result === undefined ? part : { ...part, result: mask(part.result) };
  return { ...discreet(outcome), items: outcome.items?.map(discreet) };
}
