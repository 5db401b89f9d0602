import { Ajv, type ErrorObject, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { RE2JS } from "re2js";
import type { ActionType } from "@/lib/gate/action-type";
import { canonical, type JsonObject } from "@/lib/gate/json";

/** A schema's `pattern` runs in linear time, since it meets whatever an agent sends. */
function linearPattern(source: string): {
  test: (text: string) => boolean;
  toString: () => string;
} {
  const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (text) => pattern.matcher(text).find(), toString: () => source };
}

const options: Options = {
  // Tools' schemas carry keywords and formats of their own, which JSON Schema says to ignore.
  strict: false,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(linearPattern, { code: "linearPattern" }) },
};

function describe({ instancePath, message = "is not valid", params }: ErrorObject): string {
  const detail: unknown =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
  const path = `params${instancePath.replaceAll("/", ".")}`;
  return (
    `${path} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`
      .slice(0, 300)
      .toWellFormed() + "."
  );
}

/** Draft-07 if the schema says so, and otherwise 2020-12. Throws if it is not a schema. */
export function compileSchema(schema: JsonObject | undefined): ActionType["violation"] {
  if (!schema) return () => undefined;
  const { $schema, $async, ...body } = schema;
  const draft =
    $schema === undefined ? "2020-12" : /draft-07|2020-12/.exec(JSON.stringify($schema))?.[0];
  if (!draft) throw new Error("$schema must name draft-07 or 2020-12");
  const ajv = draft === "draft-07" ? new Ajv(options) : new Ajv2020(options);
  // Not `url`, whose pattern can take exponential time. JSON Schema's own name for it is `uri`.
  addFormats(ajv, {
    formats: [
      "date",
      "time",
      "date-time",
      "duration",
      "email",
      "hostname",
      "ipv4",
      "ipv6",
      "uri",
      "uuid",
    ],
  });
  // Ajv's own compares every pair, which a batch of 10,000 cannot afford.
  ajv.removeKeyword("uniqueItems").addKeyword({
    keyword: "uniqueItems",
    type: "array",
    error: { message: "must not have the same item twice" },
    validate: (wanted: unknown, items: unknown[]) =>
      !wanted || new Set(items.map(canonical)).size === items.length,
  });
  const validate = ajv.compile(body);
  return (params) => {
    if (validate(params)) return undefined;
    const error = validate.errors?.at(-1);
    return error ? describe(error) : "params do not fit the schema.";
  };
}
