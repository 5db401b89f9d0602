import type { JsonObject } from "./json";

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

/** The form of an action's type, environment and target type. */
export const actionName = /^[\w@][\w.:/@-]{0,199}$/;
export const actionNameAdvice = "Use up to 200 letters, digits and the signs . _ - : / @";
