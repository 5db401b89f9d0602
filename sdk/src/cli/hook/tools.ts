import { commandCall } from "./command-call.js";
import type { Translator } from "./gated-call.js";
import { notebookCall } from "./notebook-call.js";
import { globCall, grepCall, readCall } from "./read-calls.js";
import { editCall, writeCall } from "./write-calls.js";

const translators = new Map<string, Translator>([
  ["Bash", commandCall],
  ["PowerShell", commandCall],
  // A monitor runs a shell command, or else only listens on a socket.
  [
    "Monitor",
    (event, places) => (event.tool_input.command ? commandCall(event, places) : undefined),
  ],
  ["Edit", editCall],
  ["Write", writeCall],
  ["NotebookEdit", notebookCall],
  ["Read", readCall],
  ["Glob", globCall],
  ["Grep", grepCall],
]);

export const gatedTools = [...translators.keys()];

export const gatedCallOf: Translator = (event, places) =>
  translators.get(event.tool_name)?.(event, places);
