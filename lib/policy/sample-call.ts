import type { Definition, Display, Field } from "@/lib/gate/action-type";
import type { Condition } from "@/lib/gate/condition-words";
import { isObject, type Json, type JsonObject } from "@/lib/gate/json";
import { child, valueAt } from "@/lib/gate/path";
import { placeholder } from "@/lib/gate/sentence";
import type { Call } from "./calls-seen";

const addresses = ["first@example.com", "second@example.com"];

const samples: Record<Display, Json> = {
  text: "Sample text",
  money: "25.00",
  time: "2030-01-15T09:00:00Z",
  link: "https://example.com/page",
  list: ["first", "second"],
  table: [{ id: "A-1" }, { id: "A-2" }],
  code: "SELECT count(*) FROM orders;",
  diff: "The first line.\nThe second line, as it will be.\n",
  patch: "--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1 @@\n-As it is.\n+As it will be.\n",
  command: "echo sample",
  sender: "shop@example.com",
  audience: addresses,
  subject: "A sample subject",
  body: "Hello,\n\nThis is a sample message.",
  html: "<p>This is a <b>sample</b> message.</p>",
  attachments: [{ name: "invoice.pdf", size: 48_200, sha256: "5e".repeat(32) }],
};
const presentText = "The first line.\nThe second line, as it is.\n";

/** A made-up call with a value for everything that the definition mentions. */
export function sampleCall(definition: Definition): Call {
  const { type, schema, consequence = "", doesNot = "", requires = [], fields = {} } = definition;
  const mentioned = [...`${consequence} ${doesNot}`.matchAll(placeholder)].map(([, path = ""]) =>
    path.trim(),
  );
  const entries = Object.entries(fields);
  // Where two want the same path, the earlier has it.
  const wanted: [path: string | undefined, value: Json | undefined][] = [
    ...entries.flatMap(([path, field]): typeof wanted => [
      [path, sampleOf(field)],
      [
        field.currency,
        requires.filter((one) => one.field === field.currency).map(satisfying)[0] ?? "USD",
      ],
      [field.size, 318],
      [
        field.before ?? (field.show === "diff" ? path.replace(/^params/, "facts") : ""),
        presentText,
      ],
    ]),
    ...requires.map((condition): (typeof wanted)[0] => [condition.field, satisfying(condition)]),
    ...Object.entries(propertiesOf(schema)).map(([key, property]): (typeof wanted)[0] => [
      `params.${key}`,
      fitting(property),
    ]),
    ...[...mentioned, ...Object.keys(fields)].map((path): (typeof wanted)[0] =>
      path.endsWith(".length")
        ? [path.slice(0, -".length".length), samples.list]
        : [path, "sample"],
    ),
  ];
  const scope = wanted.reduce<JsonObject>(
    (filled, [path = "", value]) =>
      value === undefined ? filled : withDefault(filled, path.split("."), value),
    {},
  );
  const objectAt = (root: string): JsonObject => [valueAt(scope, root)].find(isObject) ?? {};
  const target = mentioned.some((path) => path.startsWith("target."))
    ? { type: "record", id: "1234" }
    : undefined;
  const onBehalfOf = mentioned.includes("onBehalfOf") ? "customer-4821" : undefined;
  return {
    action: { type, environment: "production", target, onBehalfOf, params: objectAt("params") },
    facts: objectAt("facts"),
  };
}

function sampleOf({
  show,
  minorUnits,
  total,
  size,
  destination,
  ...field
}: Field): Json | undefined {
  const amount = minorUnits ? 2500 : samples.money;
  if (show === "money") return amount;
  if (total) return ["A-1", "A-2"].map((id) => ({ id, [total]: amount }));
  if (size) return "Everyone who subscribed this year";
  if (show === "list" && destination) return addresses;
  if (show) return samples[show];
  return field.within ? samples.time : field.while && satisfying(field.while);
}

function satisfying({ op, value, each }: Omit<Condition, "field">): Json | undefined {
  return !each && ["eq", "lte", "gte", "in"].includes(op) ? [value].flat()[0] : undefined;
}

function propertiesOf(schema: Json | undefined): JsonObject {
  const [required, properties] = [child(schema, "required"), child(schema, "properties")];
  const names = Array.isArray(required) ? required.filter((one) => typeof one === "string") : [];
  return {
    ...Object.fromEntries(names.map((name) => [name, {}])),
    ...(isObject(properties) && properties),
  };
}

function fitting(schema: Json | undefined): Json {
  const given = ["const", "examples.0", "enum.0", "default"]
    .map((path) => valueAt(schema, path))
    .find((value) => value !== undefined);
  if (given !== undefined) return given;
  switch ([child(schema, "type")].flat()[0]) {
    case "object":
      return Object.fromEntries(
        Object.entries(propertiesOf(schema)).map(([key, property]) => [key, fitting(property)]),
      );
    case "array":
      return [fitting(child(schema, "items"))];
    case "number":
    case "integer":
      return child(schema, "minimum") ?? 3;
    case "boolean":
      return true;
    default:
      return "sample";
  }
}

/** A copy with a value at this path, unless something is there or in the way. */
function withDefault(holder: JsonObject, [step = "", ...rest]: string[], value: Json): JsonObject {
  const present = child(holder, step);
  if (rest.length === 0) return present === undefined ? { ...holder, [step]: value } : holder;
  const inner = present ?? {};
  return isObject(inner) ? { ...holder, [step]: withDefault(inner, rest, value) } : holder;
}
