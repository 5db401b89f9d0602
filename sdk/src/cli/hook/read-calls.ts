import type { JsonObject } from "../../json.js";
import { targetInFolder } from "../target-in-folder.js";
import { textAt, type HookEvent } from "./event.js";
import { fileTarget, whereabouts } from "./files.js";
import type { GatedCall } from "./gated-call.js";
import { absolutePath, realPath, rootsOf } from "./paths.js";
import type { Places, Reach } from "./places.js";

export function readCall({ tool_input, cwd }: HookEvent, places: Places): GatedCall {
  const pathIn = (params: JsonObject): string => absolutePath(cwd, textAt(params, "file_path"));
  return {
    type: "claude-code.read",
    onlyReads: true,
    params: { ...tool_input, file_path: pathIn(tool_input) },
    target: (params) => fileTarget(pathIn(params)),
    facts: (params) => whereabouts(pathIn(params), places),
    inputOf: (params) => ({ ...params, file_path: pathIn(params) }),
  };
}

export function globCall(event: HookEvent, places: Places): GatedCall {
  return searchCall("claude-code.glob", event, (folder, params) =>
    [folder, ...rootsOf(folder, textAt(params, "pattern"))].map(places.reachOf),
  );
}

export function grepCall(event: HookEvent, places: Places): GatedCall {
  return searchCall("claude-code.grep", event, (folder, params) => {
    if (places.touchesSecrets(folder)) return ["countersign"];
    // Spaces, and commas outside braces, separate one filter from the next.
    const filters = textAt(params, "glob", "").split(/\s+|,(?![^{]*\})/);
    return [folder, ...filters.flatMap((filter) => rootsOf(folder, filter))].map(places.reachOf);
  });
}

function searchCall(
  type: string,
  { tool_input, cwd }: HookEvent,
  reachesOf: (folder: string, params: JsonObject) => Reach[],
): GatedCall {
  const folderIn = (params: JsonObject): string => absolutePath(cwd, textAt(params, "path", ""));
  return {
    type,
    onlyReads: true,
    params: { ...tool_input, path: folderIn(tool_input) },
    target: (params) =>
      targetInFolder("search", textAt(params, "pattern"), realPath(folderIn(params))),
    facts(params) {
      const reaches = reachesOf(folderIn(params), params);
      const furthest = ["countersign", "outside"] as const;
      const reach = furthest.find((one) => reaches.includes(one)) ?? "project";
      return { realPath: realPath(folderIn(params)), reach };
    },
    inputOf: (params) => ({ ...params, path: folderIn(params) }),
  };
}
