import { posix } from "node:path";
import type { Action } from "./action";
import type { Definition } from "./action-type";
import { mayDecide, owns, type Standing } from "./authority";
import type { Feedback } from "./content";
import { canonical, isObject, type Json, type JsonObject } from "./json";
import { keyOf } from "./key";
import { valueAt } from "./path";
import type { Snapshot, Surroundings } from "./snapshot";
import { amend, refuse, type Verdict } from "./verdict";

/** A rejection blocks everything on the same subject, or only this exact request. */
export type BlockScope = "subject" | "exact";

const mostIdentifiers = 32;
const proseName = /subject|title|body|text|message|note|comment|reason|content|description|summary/;
const identifierName = /(^|_)(id|to|cc|bcc|recipient|email|address|path|file|filename|url)s?$/;
const quantity = /^-?\d+\.\d+$|^\d{4}-\d\d-\d\d|^\d+(ms|s|m|h|d|%)$/;
const quantityName = /amount|price|total|count|quantity|qty|size|limit/;

function looksLikeIdentifier(key: string, value: Json): boolean {
  if (Array.isArray(value)) {
    return value.length > 0 && value.every((item) => looksLikeIdentifier(key, item));
  }
  const name = key.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
  if (identifierName.test(name))
    return value !== null && value !== "" && typeof value !== "boolean";
  if (typeof value !== "string" || proseName.test(name) || quantityName.test(name)) return false;
  return !/\s/.test(value) && /[@/\\\d]/.test(value) && !quantity.test(value);
}

/** One spelling for the ways in which an agent might rewrite an address, a path or a list. */
function spelling(value: Json): string {
  if (Array.isArray(value)) return [...new Set(value.map(spelling))].sort().join("\n");
  if (typeof value !== "string") return canonical(value);
  const text = value.trim();
  if (text.includes("/")) return posix.normalize(text);
  return text.includes("@") ? text.toLowerCase() : text;
}

function identifiersIn(params: JsonObject, prefix = "params."): [path: string, value: Json][] {
  return Object.entries(params).flatMap(([key, value]): [string, Json][] => {
    if (isObject(value)) return identifiersIn(value, `${prefix}${key}.`);
    return looksLikeIdentifier(key, value) ? [[prefix + key, value]] : [];
  });
}

function guessedIdentifiers({ params }: Action): [path: string, value: Json][] {
  return identifiersIn(params)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, mostIdentifiers);
}

/** The params that say what an action without a target is about: an address, a path, an id. */
export function identifiersOf(
  action: Action,
  { identity = [] }: Definition,
): [path: string, value: Json][] {
  if (action.target) return [];
  if (identity.length === 0) return guessedIdentifiers(action);
  return identity.map((path) => [path, valueAt(action, path) ?? null]);
}

function marks(agentId: string, action: Action, type: Definition): Record<BlockScope, string[]> {
  const { environment, target, params } = action;
  const mark = (...parts: unknown[]): string => keyOf(agentId, action.type, environment, ...parts);
  const exact = [mark("exact", target, params)];
  const subject = target
    ? [mark("target", target)]
    : identifiersOf(action, type).map(([path, value]) => mark("param", path, spelling(value)));
  return { exact, subject: subject.length > 0 ? subject : exact };
}

/** With the guessed identifiers too, so that describing a type does not undo its blocks. */
export function marksOf(agentId: string, action: Action, type: Definition): string[] {
  const versions = type.identity ? [type, { type: type.type }] : [type];
  return [
    ...new Set(
      versions.flatMap((version) => Object.values(marks(agentId, action, version)).flat()),
    ),
  ];
}

export function blockMarksOf(
  { proposal, content, actionType }: Snapshot,
  scope: BlockScope,
): string[] {
  return marks(proposal.agentId, content.request.action, actionType)[scope];
}

/** What a proposal is told when an earlier rejection matches it. */
export function blockedFeedback({ feedback }: NonNullable<Surroundings["blocker"]>): Feedback {
  return {
    reasons: [],
    ...feedback,
    code: "blocked",
    message: `A reviewer already rejected this, and asking again does not change that. They said: ${feedback?.message ?? "nothing that is still on record."}`,
  };
}

export function isBlocking({ proposal, now }: Snapshot): boolean {
  return proposal.blockUntil !== null && proposal.blockUntil > now;
}

export function liftBlock(s: Snapshot, person: Standing): Verdict {
  if (!mayDecide(person, s.agent) && !owns(person, s.agent)) {
    return refuse("forbidden", "Only its reviewers and the agent's owner can lift this block.");
  }
  if (!isBlocking(s)) return refuse("conflict", "This proposal blocks nothing now.");
  return { change: { event: "block.lifted", proposal: amend(s, { blockUntil: null }) } };
}
