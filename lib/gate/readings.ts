import { posix } from "node:path";
import { anyOf, not, patternOf, plainly, type Reading, type Truth } from "./condition";
import { spelling } from "./identifiers";
import type { Json } from "./json";

type Operation = Reading["eq"];

function withEquality(eq: Operation): Reading {
  const among: Operation = (actual, list) =>
    Array.isArray(list) ? anyOf(list.map((item) => eq(actual, item))) : undefined;
  return {
    ...plainly,
    ...{ eq, ne: (...given) => not(eq(...given)) },
    ...{ in: among, notIn: (...given) => not(among(...given)) },
  };
}

/** Two texts are equal only letter for letter: as a version, 2.10 is not 2.1. */
export const literally = withEquality((actual, wanted) =>
  typeof actual === "string" && typeof wanted === "string"
    ? actual === wanted
    : plainly.eq(actual, wanted),
);

const folded = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim()
    .toLowerCase();
const loose = (value: Json): Json =>
  typeof value === "string" ? spelling(folded(value)).replace(/(?<=.)[./]$/, "") : value;

const onText =
  (test: (actual: string, wanted: string) => Truth): Operation =>
  (actual, wanted) =>
    typeof actual === "string" && typeof wanted === "string"
      ? test(folded(actual), wanted)
      : undefined;

/** As a destination might take it: in any case, padded, over several lines, or by a detour. */
export const loosely: Reading = {
  ...withEquality((actual, wanted) => plainly.eq(loose(actual), loose(wanted))),
  domain: onText((address, domain) =>
    [".", "@"].some((lead) => address.replace(/\.$/, "").endsWith(lead + folded(domain))),
  ),
  under: onText(
    (path, folder) =>
      posix.normalize(path).startsWith("../") || plainly.under(path, folded(folder)),
  ),
  matches: onText((text, pattern) => patternOf(`(?is)${pattern}`).matches(text)),
};
