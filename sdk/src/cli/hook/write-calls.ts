import type { JsonObject } from "../../json.js";
import { applyEdit, withLf } from "./apply-edit.js";
import { textAt, type HookEvent } from "./event.js";
import { fileTarget, readShowable, textHash, whereabouts, type TextFile } from "./files.js";
import type { GatedCall } from "./gated-call.js";
import { absolutePath } from "./paths.js";
import type { Places } from "./places.js";

/** Both sides of the diff must fit in one request. */
const mostMiB = 1;

export function writeCall(
  { tool_input, cwd }: HookEvent,
  places: Places,
  read = (path: string): TextFile => readShowable(path, mostMiB, places),
): GatedCall {
  const pathIn = (params: JsonObject): string => absolutePath(cwd, textAt(params, "file_path"));
  const inputOf = (params: JsonObject): JsonObject => ({
    file_path: pathIn(params),
    content: textAt(params, "content"),
  });
  return {
    type: "claude-code.write",
    params: inputOf(tool_input),
    target: (params) => fileTarget(pathIn(params)),
    facts(params) {
      const { text, sha256 } = read(pathIn(params));
      return { content: text, sha256, ...whereabouts(pathIn(params), places) };
    },
    inputOf,
    writeOf: (params, facts) => ({
      path: pathIn(params),
      before: facts.sha256,
      after: textHash(textAt(params, "content")),
    }),
  };
}

/** An edit is proposed as the write that it amounts to, so neither is a way round the other. */
export function editCall(event: HookEvent, places: Places): GatedCall {
  function read(path: string): TextFile {
    const { text, sha256 } = readShowable(path, mostMiB, places);
    return { text: text && withLf(text), sha256 };
  }
  const file_path = absolutePath(event.cwd, textAt(event.tool_input, "file_path"));
  const before = read(file_path);
  const tool_input = { file_path, content: applyEdit(before.text ?? "", event.tool_input) };

  // The first facts are the text that was edited, or the diff could undo a change made in between.
  const known = [before];
  const write = writeCall({ ...event, tool_input }, places, (path) => known.pop() ?? read(path));
  return {
    ...write,
    // Replacing the whole text leaves nothing to Claude Code's own ways of matching.
    inputOf(params, facts) {
      const { content = "", ...file } = write.inputOf(params, facts);
      return { ...file, old_string: facts.content ?? "", new_string: content };
    },
  };
}
