import { hash } from "node:crypto";
import { canonical, keyOf, type JsonObject } from "./json";

export const modes = ["live", "dry_run", "draft"] as const;
export type Mode = (typeof modes)[number];

export interface Target {
  type: string;
  id: string;
}

export interface Action {
  type: string;
  environment: string;
  target?: Target;
  params: JsonObject;
  onBehalfOf?: string;
  notBefore?: string;
}

export type Facts = JsonObject;

/** What a reviewer decides on. It detects change and proves nobody's identity. */
export function digestOf(agentId: string, action: Action, facts: Facts, mode: Mode): string {
  return hash("sha256", canonical({ agent: agentId, action, facts, mode, actionTypeVersion: 0 }));
}

/** What makes two proposals "the same thing", whichever agents made them. */
export function effectKeyOf({ type, environment, target, params }: Action): string {
  return keyOf(type, environment, target ? { target } : { params });
}

export function targetKeyOf({ environment, target }: Action): string | null {
  return target ? keyOf(environment, target) : null;
}

export function runKeyOf(agentId: string, runId: string): string {
  return keyOf(agentId, runId);
}

export function sentenceOf({ type, target }: Action): string {
  return target ? `Run ${type} on ${target.type} ${target.id}` : `Run ${type}`;
}
