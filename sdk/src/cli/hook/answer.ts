import type { JsonObject } from "../../json.js";

/** Claude Code reads this from standard output. An empty one leaves the call to its permissions. */
export interface Answer {
  /** Shown to the user. */
  systemMessage?: string;
  hookSpecificOutput?: {
    hookEventName: "PreToolUse";
    permissionDecision: "allow" | "deny";
    /** Told to the model, after a denial. */
    permissionDecisionReason: string;
    updatedInput?: JsonObject;
    /** Told to the model, with the tool's result. */
    additionalContext?: string;
  };
}

export function allow(reason: string, input: JsonObject, additionalContext?: string): Answer {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
      permissionDecisionReason: reason,
      updatedInput: input,
      additionalContext,
    },
  };
}

export function deny(reason: string): Answer {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: `Countersign: ${reason}`,
    },
  };
}
