import { isObject, type Json, type JsonObject } from "../../json.js";
import type { Preset } from "../../protocol.js";
import type { Config } from "./config.js";
import { typeOf } from "./names.js";
import { isProtected, withDigits } from "./numbers.js";
import { isReadOnly, type Tools } from "./server.js";

const typesInRule = 100;
const prose = ["title", "description", "$comment"];
const literals = ["const", "enum", "default"];

/** Drafts for the owner. They hold none of the server's prose, which would pass for the owner's. */
export function presetOf(server: string, tools: Tools, config: Config): Preset {
  const actionTypes = [...tools.keys()].sort().map((name) => ({
    schema: constraintsOf(tools.get(name)?.inputSchema ?? {}),
    impact: isReadOnly(tools.get(name)) ? "read" : "irreversible",
    ...config.get(name)?.actionType,
    type: typeOf(server, name),
  }));
  const reads = actionTypes.filter(({ impact }) => impact === "read").map(({ type }) => type);
  const rules = Array.from({ length: Math.ceil(reads.length / typesInRule) }, (_, at) => ({
    name: `${server}-reads${at > 0 ? `-${at + 1}` : ""}`,
    effect: "allow",
    // By name, so that a tool which calls itself read-only later is not covered.
    type: reads.slice(at * typesInRule, (at + 1) * typesInRule),
  }));
  return { name: `mcp.${server}`, actionTypes, rules };
}

/** Also leaves out a limit such as 2⁶³, which no number in a proposal can reach. */
function constraintsOf(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(constraintsOf);
  if (!isObject(schema)) return schema;
  const kept = Object.entries<Json>(schema)
    .filter(
      ([key, value]) => !isProtected(value) && !(prose.includes(key) && typeof value === "string"),
    )
    .map(([key, value]) => [
      key,
      literals.includes(key) ? withDigits(value) : constraintsOf(value),
    ]);
  return Object.fromEntries(kept) as JsonObject;
}
