import { createHash } from "node:crypto";
import type { Tool } from "../../guard.js";
import type { Json, JsonObject } from "../../json.js";
import { textOf } from "./answers.js";
import type { Binding, Read } from "./config.js";
import { declares, patience, type Server } from "./server.js";
import { fieldsOf } from "./wire.js";

const placeholder = /\{params\.([^{}]+)\}/g;
/** A proposal holds 4 MiB, so a longer text is bound by its hash. */
const mostBytes = 1024 * 1024;
/** Any bytes that are not UTF-8 decode to that one character, so a change to them would not show. */
const undecodable = "the text is not UTF-8, or holds U+FFFD, so an approval cannot be tied to it";

/** The target and the facts of one call, as its tool's config describes them. */
export function bind(
  { target, facts = {} }: Binding,
  definition: JsonObject | undefined,
  server: Server,
): Pick<Tool<JsonObject, unknown, JsonObject>, "target" | "facts"> {
  const readBefore = new Set<string>();

  async function factOf(read: Read, params: JsonObject): Promise<Json> {
    const args = argumentsOf(read, params, definition);
    const { failed, text } = await call(read.tool, args, server);
    const key = JSON.stringify([read.tool, args]);
    const isAbsent = read.absent && text.search(read.absent) >= 0;
    const problem = failed ? !isAbsent && text : text.includes("\uFFFD") && undecodable;
    if (problem !== false) {
      // What could be read when it was proposed, and now cannot, has changed.
      if (readBefore.has(key)) return { unreadable: problem };
      throw new Error(`${read.tool}: ${problem}`);
    }
    readBefore.add(key);
    return failed ? null : bounded(read.ignore ? text.replace(read.ignore, "") : text);
  }

  return {
    target: target && ((params) => ({ type: target.type, id: fill(target.id, params) })),
    async facts(params) {
      const reads = Object.entries(facts).map(
        async ([name, read]) => [name, await factOf(read, params)] as const,
      );
      return Object.fromEntries(await Promise.all(reads));
    },
  };
}

async function call(
  name: string,
  args: JsonObject,
  server: Server,
): Promise<{ failed: boolean; text: string }> {
  const definition = await server.find(name);
  if (!definition) throw new Error(`the server lists no tool ${name}`);
  // A server that ignored `dryRun`, say, would act before anyone had approved.
  const unknown = Object.keys(args).find((argument) => !declares(definition, argument));
  if (unknown) throw new Error(`${name} takes no ${unknown}`);

  const options = { signal: patience(), schema: definition.inputSchema };
  const answer = await server.upstream.request("tools/call", { name, arguments: args }, options);
  const { resultType = "complete", isError } = answer.result ?? {};
  if (resultType !== "complete") throw new Error(`${name} did not answer at once`);
  return { failed: Boolean(answer.error ?? isError), text: textOf(answer) };
}

/** A string that is one placeholder becomes that value, or is left out along with an optional one. */
function argumentsOf(read: Read, params: JsonObject, definition?: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(read.arguments), (_key, template: Json) => {
    if (typeof template !== "string") return template;
    const [whole, path = ""] = [...template.matchAll(placeholder)][0] ?? [];
    const value = valueAt(params, path);
    const standsAlone = whole === template && (value !== undefined || declares(definition, path));
    return standsAlone ? value : fill(template, params);
  }) as JsonObject;
}

function fill(template: string, params: JsonObject): string {
  return template.replace(placeholder, (_whole, path: string) => {
    const value = valueAt(params, path);
    if (typeof value === "string" || typeof value === "number") return String(value);
    throw new Error(`This call needs the argument ${path}, as text or a number.`);
  });
}

function valueAt(params: JsonObject, path: string): Json | undefined {
  return path.split(".").reduce<Json | undefined>((value, key) => fieldsOf(value)[key], params);
}

function bounded(text: string): Json {
  const bytes = Buffer.byteLength(text);
  if (bytes <= mostBytes) return text;
  return { bytes, sha256: createHash("sha256").update(text).digest("hex") };
}
