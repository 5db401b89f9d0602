import { z } from "zod";
import { duration, words } from "@/lib/action-types/definition-input";
import { check, type Mistake } from "@/lib/action-types/mistakes";
import { readDocument, type LocatedMistake } from "@/lib/action-types/read-document";
import { actionName, actionNameAdvice } from "@/lib/gate/action";
import { day } from "@/lib/gate/clocks";
import type { ConnectorDefinition } from "@/lib/gate/connector";
import { isObject, type Json, type JsonObject } from "@/lib/gate/json";
import { pathsIn, slot } from "@/lib/gate/template";
import { outboundUrl } from "@/lib/platform/outbound";

export const longestSource = 50_000;

const name = z.string().regex(actionName, actionNameAdvice);
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (given) => (given == null || Array.isArray(given) ? given : [given]),
    z.array(item).min(1).max(200),
  );
const headerName = z
  .string()
  .toLowerCase()
  .regex(/^[\w-]{1,100}$/, "Give a header's name")
  .refine(
    (one) =>
      !/^(host|content-length|connection|transfer-encoding|keep-alive|upgrade|expect)$/.test(one),
    "Countersign sets this header itself",
  );
const headers = z.record(
  headerName,
  z.preprocess(
    (given) => (typeof given === "number" ? String(given) : given),
    z.string().regex(/^[ -~]*$/, "Use printable ASCII on one line"),
  ),
  {
    error: ({ code }) =>
      code === "invalid_key" ? "This is not a header that a connector can set" : undefined,
  },
);
const object = z.custom<JsonObject>(isObject, "Give keys with values");
const dotted = z
  .string()
  .regex(/^[^.\s]+(\.[^.\s]+)*$/, "Give a path such as data or metadata.key");

const call = (method: "GET" | "POST") =>
  z.strictObject({
    method: z
      .preprocess(
        (given) => (typeof given === "string" ? given.toUpperCase() : given),
        z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
      )
      .default(method),
    path: z
      .string()
      .max(2000)
      .refine(
        (path) =>
          /^\/[\w.~!$&'()*+,;=:@%/-]*$/.test(path.replace(slot, "x")) &&
          !/\/(\.|%2e){1,2}(\/|$)/i.test(path),
        "Give a path that starts with /, and put any query under `query`",
      ),
    query: object.optional(),
    headers: headers.optional(),
    body: object.optional(),
  });

const shape = z.strictObject({
  type: name,
  environment: name.default("production"),
  agents: listOf(words(100)),
  target: name.optional(),
  url: outboundUrl
    .refine(
      (url) => !/[?#{}]/.test(url),
      "Give the fixed part of the address alone, such as https://api.example.com",
    )
    .transform((url) => new URL(url).href.replace(/\/+$/, "")),
  auth: z
    .strictObject({
      header: headerName,
      scheme: z
        .string()
        .regex(/^[!-~]{1,40}$/, "Give one word, such as Bearer")
        .optional(),
    })
    .default({ header: "authorization", scheme: "Bearer" }),
  headers: headers.optional(),
  encoding: z.enum(["json", "form"]).default("json"),
  timeout: duration(30, "30s").default("15s"),
  idempotency: z
    .strictObject({
      header: headerName.default("idempotency-key"),
      keptFor: duration(365 * day, "a year").optional(),
    })
    .prefault({}),
  run: call("POST"),
  version: z.string().optional(),
  failedWhen: z
    .record(
      dotted,
      listOf(
        z.custom<Json>((value) => typeof value !== "object", "Give text, a number, true or false"),
      ),
    )
    .optional(),
  facts: call("GET")
    .extend({
      read: z.record(
        z.string().regex(/^[\w-]{1,100}$/),
        z
          .string()
          .regex(
            /^(body(\.[^.\s]+)*|headers\.[a-z\d-]+)$/,
            "Give a path such as body.version or headers.etag",
          ),
      ),
    })
    .optional(),
  dryRun: call("POST").optional(),
  draft: call("POST").optional(),
  lookup: call("GET").extend({ list: dotted.optional(), key: dotted }).optional(),
});

const calls = ["run", "facts", "dryRun", "draft", "lookup"] as const;

function whyNotSlot(
  path: string,
  where: string,
  { facts, target }: ConnectorDefinition,
): string | undefined {
  const [root = "", key = ""] = path.split(".");
  if (root === "params" || path === "onBehalfOf") return undefined;
  if (path === "target.id")
    return target ? undefined : "Say what kind of thing it is, as in `target: order`";
  if (path !== "idempotencyKey" && root !== "facts")
    return "Use params.NAME, facts.NAME, target.id, onBehalfOf or idempotencyKey";
  if (where === "facts" || where === "headers")
    return "It is not known yet when the facts are read";
  return root !== "facts" || Object.hasOwn(facts?.read ?? {}, key)
    ? undefined
    : "Add it under facts.read";
}

/** Every value in a template, with the steps that lead to it. */
function leavesOf(value: unknown, path: string[]): [string[], unknown][] {
  return typeof value === "object" && value
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [[path, value]];
}

function inconsistencies(connector: ConnectorDefinition): Mistake[] {
  const { run, target, version, auth, idempotency } = connector;
  const sent = pathsIn(run);
  const reserved = [auth.header, idempotency.header];
  const problems: [unknown, string[], string][] = [
    [
      target && !sent.includes("target.id"),
      ["target"],
      "`run` does not send {target.id}. Use it there, or remove this.",
    ],
    [
      version && !(version.startsWith("facts.") && sent.includes(version)),
      ["version"],
      "Name the fact that `run` sends as its condition, such as facts.version.",
    ],
    ...calls.map((key): [unknown, string[], string] => [
      connector[key]?.method === "GET" && connector[key].body,
      [key, "body"],
      "A GET has no body. Use `query`, or another method.",
    ]),
    ...(["headers", ...calls] as const).flatMap((where) =>
      leavesOf(connector[where], [where]).flatMap(
        ([path, value]): [unknown, string[], string][] => [
          [
            path.at(-2) === "headers" && path.length <= 3 && reserved.includes(path.at(-1) ?? ""),
            path,
            "Countersign sets this header. The credential is entered apart, and never written here.",
          ],
          [
            value === null &&
              /^((params|facts|target)\.|idempotencyKey$|onBehalfOf$)/.test(path.at(-1) ?? ""),
            path,
            `Put the placeholder in quotes: "{${path.at(-1) ?? ""}}".`,
          ],
          ...pathsIn(value).map((named): [unknown, string[], string] => {
            const why = whyNotSlot(named, where, connector);
            return [why, path, `{${named}} cannot be used here. ${why ?? ""}.`];
          }),
        ],
      ),
    ),
  ];
  return problems.filter(([holds]) => holds).map(([, path, message]) => ({ path, message }));
}

/** A connector as an admin writes it, in YAML or JSON. */
export function readConnector(
  source: string,
):
  | { value: ConnectorDefinition; lineOf: (path: string[]) => number }
  | { mistakes: LocatedMistake[] } {
  // A body tells text from numbers, so there a number must be exact.
  const { value, mistakes, lineOf } = readDocument(source, (path) => path[1] === "body");
  if (mistakes.length > 0) return { mistakes };
  const checked = check(shape, value);
  const found = "mistakes" in checked ? checked.mistakes : inconsistencies(checked.value);
  if ("value" in checked && found.length === 0) return { value: checked.value, lineOf };
  return { mistakes: found.map((mistake) => ({ ...mistake, line: lineOf(mistake.path) })) };
}
