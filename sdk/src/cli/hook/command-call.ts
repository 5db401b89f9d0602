import type { JsonObject } from "../../json.js";
import { targetInFolder } from "../target-in-folder.js";
import { textAt, type HookEvent } from "./event.js";
import type { GatedCall } from "./gated-call.js";
import type { Places } from "./places.js";

/** For Claude Code to start the command, and for the next hook to report. */
const leaseMarginSeconds = 10;

export function commandCall({ tool_name, tool_input, cwd }: HookEvent, places: Places): GatedCall {
  // The description is the model's account of the command, and a new one is no new action.
  const { description, ...input } = tool_input;
  const setting = { folder: cwd, ...(tool_name !== "Bash" && { tool: tool_name }) };
  return {
    type: "claude-code.command",
    params: { ...input, ...setting },
    note: typeof description === "string" ? description : undefined,
    leaseSeconds: Math.min(Math.ceil(timeoutOf(input) / 1000) + leaseMarginSeconds, 86_400),
    target(params) {
      const { command, folder, tool } = params;
      if (folder === setting.folder && tool === setting.tool) {
        return targetInFolder("command", textAt(params, "command"), cwd);
      }
      throw new Error(
        `A reviewer asked for ${JSON.stringify({ command, folder, tool })} instead. ` +
          "Change to that folder, then make that call.",
      );
    },
    facts: (params) => ({
      reach: places.isNamedIn(textAt(params, "command")) ? "countersign" : places.reachOf(cwd),
    }),
    inputOf: ({ folder, tool, ...granted }) =>
      description === undefined ? granted : { ...granted, description },
  };
}

function timeoutOf({ timeout, timeout_ms }: JsonObject): number {
  const given = [timeout, timeout_ms, process.env.BASH_DEFAULT_TIMEOUT_MS].map(Number);
  return given.find((milliseconds) => milliseconds > 0) ?? 120_000;
}
