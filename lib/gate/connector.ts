import { modes, type Action, type Mode } from "./action";
import { isObject, type Json, type JsonObject } from "./json";
import { offeredScope } from "./offer";
import { isWithin } from "./path";
import type { Scope } from "./scope";
import type { Snapshot } from "./snapshot";
import { pathsIn } from "./template";

/** An HTTP request with placeholders. */
export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: JsonObject;
  headers?: Record<string, string>;
  body?: JsonObject;
}

/** How Countersign itself runs one action type in one environment. docs/connectors.md explains each key. */
export interface ConnectorDefinition {
  type: string;
  environment: string;
  agents: string[];
  target?: string;
  url: string;
  auth: { header: string; scheme?: string };
  headers?: Record<string, string>;
  encoding: "json" | "form";
  timeout: string;
  idempotency: { header: string; keptFor?: string };
  run: Call;
  /** The fact on which `run` makes its write conditional. */
  version?: string;
  failedWhen?: Record<string, Json[]>;
  facts?: Call & { read: Record<string, string> };
  dryRun?: Call;
  draft?: Call;
  lookup?: Call & { list?: string; key: string };
}

/** One version. Any change, also of its credential, makes another. */
export interface Connector extends ConnectorDefinition {
  id: string;
}

export const idempotencyKeyOf = (proposalId: string): string => `countersign-${proposalId}`;

/**
 * What fills a proposal's request, when it is shown, sent and sent again. The facts are those that
 * were shown, even where the action type lets them change.
 */
export function requestScopeOf(s: Snapshot): Scope & { idempotencyKey: string } {
  return { ...offeredScope(s), idempotencyKey: idempotencyKeyOf(s.proposal.id) };
}

export function callFor({ run, dryRun, draft }: ConnectorDefinition, mode: Mode): Call | undefined {
  return { live: run, dry_run: dryRun, draft }[mode];
}

export const modesOf = (connector: ConnectorDefinition): Mode[] =>
  modes.filter((mode) => callFor(connector, mode));

export function serves({ agents }: ConnectorDefinition, agent: string): boolean {
  return agents.includes("*") || agents.includes(agent);
}

function unsent(value: Json, path: string, sent: string[]): string | undefined {
  if (sent.includes(path)) return undefined;
  if (!isObject(value) || (path !== "params" && !sent.some((one) => isWithin(one, path))))
    return path;
  // A key with a dot in it would pass for a path.
  return Object.entries(value)
    .map(([key, inner]) =>
      key.includes(".") ? `${path}.${key}` : unsent(inner, `${path}.${key}`, sent),
    )
    .find(Boolean);
}

/**
 * What a reviewer is shown must be what is sent. A part that is not could also be varied at will,
 * to pass one effect off as another.
 */
export function misfitOf(
  connector: ConnectorDefinition,
  { target, params }: Action,
): string | undefined {
  if (target?.type !== connector.target) {
    const advice = connector.target ? `Send one of type ${connector.target}` : "Leave it out";
    return `action.target: this is not what the connector for ${connector.type} acts on. ${advice}.`;
  }
  // The target is usually taken from a param, and is sent in its place.
  const repeats = Object.keys(params)
    .filter((key) => params[key] === target?.id)
    .map((key) => `params.${key}`);
  const extra = unsent(params, "params", [...pathsIn(connector.run), ...repeats]);
  return (
    extra &&
    `action.${extra.slice(0, 200).toWellFormed()}: the connector for ${connector.type} does not send this. Leave it out.`
  );
}
