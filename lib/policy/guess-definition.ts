import { z } from "zod";
import type { Definition, Display, Field } from "@/lib/gate/action-type";
import { decimalOf } from "@/lib/gate/decimal";
import { isObject, type Json, type JsonObject } from "@/lib/gate/json";
import { child } from "@/lib/gate/path";
import type { Call } from "./calls-seen";

/** Each key of some objects, with every value that it had. */
type Columns = Map<string, Json[]>;

const mostKeys = 50;
/** With fewer calls than this, being in all of them says little about being required. */
const enoughCalls = 5;
/** A key of any other form may be data, such as an address, and a definition must hold none. */
const plainKey = /^[a-z][a-z_-]{0,40}\d{0,3}$/i;
const zonedTime = z.iso.datetime({ offset: true });
const secretName =
  /\b(pass(word|wd|phrase)|secret|token|credentials?|authorization|cookie|(api|private|access) ?key)\b/;

const wordsOf = (key: string): string =>
  key
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .trim()
    .toLowerCase();

const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/**
 * A first description of a type, from the shapes of its calls and never their values. It guesses
 * nothing that would loosen the gate or misstate an amount: no label, narrowing or minor units.
 */
export function guessDefinition(type: string, calls: Call[]): Definition {
  if (calls.length === 0) return { type };
  const params = columnsOf(calls.map(({ action }) => action.params));
  const facts = columnsOf(calls.map((call) => call.facts));
  const fields = Object.fromEntries<Field>([
    ...[...params.keys()].map((key) => [`params.${key}`, guessField(key, params)] as const),
    ...[...facts.keys()]
      .filter((key) => !params.has(key))
      .map((key) => [`facts.${key}`, { name: capitalised(wordsOf(key)) }] as const),
  ]);
  for (const path of [...secretsIn("params", params), ...secretsIn("facts", facts)]) {
    fields[path] = { name: fields[path]?.name, secret: true };
  }
  const hasTarget = calls.every(({ action }) => action.target);
  return {
    type,
    consequence: guessSentence(type, fields, hasTarget),
    schema: guessSchema(params, calls.length),
    fields,
  };
}

function columnsOf(objects: Json[]): Columns {
  const keys = new Set(objects.filter(isObject).flatMap((object) => Object.keys(object)));
  const plain = [...keys].filter((key) => plainKey.test(key)).slice(0, mostKeys);
  const valuesOf = (key: string): Json[] =>
    objects.map((object) => child(object, key)).filter((value) => value !== undefined);
  return new Map(plain.map((key) => [key, valuesOf(key)]));
}

function secretsIn(root: string, columns: Columns, depth = 3): string[] {
  return [...columns].flatMap(([key, values]) => {
    const path = `${root}.${key}`;
    if (secretName.test(wordsOf(key))) return [path];
    return depth > 1 ? secretsIn(path, columnsOf(values), depth - 1) : [];
  });
}

const isText = (value: Json): value is string => typeof value === "string";
const textLike = (pattern: RegExp) => (value: Json) => isText(value) && pattern.test(value);
const listOf = (test: (item: Json) => boolean) => (value: Json) =>
  Array.isArray(value) && value.every(test);
const textOrTexts = (value: Json): boolean => isText(value) || listOf(isText)(value);
const isFile = (value: Json): boolean => isObject(value) && "name" in value && "sha256" in value;

function guessField(key: string, params: Columns): Field {
  const [words, values = []] = [wordsOf(key), params.get(key)];
  const isMessage = params.has("subject");
  // A whole number might count cents, so only amounts with a fraction are taken for money.
  const isMoney =
    params.has("currency") && values.some((one) => /^"?\d+\./.test(JSON.stringify(one)));
  const isDestination = /^(to|cc|bcc|recipients?|destination)$/.test(words);
  const guesses: [Display, named: boolean, fits: (value: Json) => unknown][] = [
    ["money", isMoney && /\b(amount|price|total)$/.test(words), decimalOf],
    ["sender", isMessage && /^(from|sender)$/.test(words), isText],
    ["audience", isMessage && isDestination, listOf(isText)],
    ["subject", words === "subject", isText],
    ["html", /\bhtml\b/.test(words), isText],
    ["body", isMessage && /^(body|text|message)$/.test(words), isText],
    ["command", /^(command|cmd|argv)$/.test(words), textOrTexts],
    ["code", /^(code|sql|script)$/.test(words), isText],
    ["attachments", /\battachments$/.test(words), listOf(isFile)],
    ["patch", true, textLike(/^@@ -\d/m)],
    ["time", true, (value) => zonedTime.safeParse(value).success],
    ["link", true, textLike(/^https?:\/\/\S+$/)],
    ["list", true, listOf((item) => typeof item !== "object")],
    ["table", true, listOf(isObject)],
  ];
  const show = guesses.find(([, named, fits]) => named && values.every(fits))?.[0];
  return {
    name: capitalised(words),
    ...(show && { show }),
    ...(show === "money" && { currency: "params.currency" }),
    ...(isDestination && { destination: true }),
  };
}

function guessSchema(params: Columns, calls: number): JsonObject {
  const kindOf = (value: Json): string => (Array.isArray(value) ? "array" : typeof value);
  const properties = [...params].map(([key, values]): [string, JsonObject] => {
    const [type, ...others] = new Set(values.map(kindOf));
    return [key, type && others.length === 0 && !values.includes(null) ? { type } : {}];
  });
  const always = [...params].filter(([, { length }]) => length === calls).map(([key]) => key);
  return {
    type: "object",
    ...(calls >= enoughCalls && { required: always }),
    properties: Object.fromEntries(properties),
  };
}

function guessSentence(type: string, fields: Record<string, Field>, hasTarget: boolean): string {
  const mention = (lead: string, test: (field: Field) => unknown): string | undefined => {
    const path = Object.entries(fields).find(([, field]) => test(field))?.[0];
    return path && `${lead}{${path}}`;
  };
  const parts = [
    capitalised(wordsOf(type.split(/[.:/]|__/).findLast(Boolean) ?? type)),
    mention("", ({ show }) => show === "money" || show === "subject" || show === "command"),
    hasTarget && "for {target.type} {target.id}",
    mention("to ", ({ destination }) => destination),
  ];
  return `${parts.filter(Boolean).join(" ")}.`;
}
