import { isObject, type JsonObject } from "../../json.js";
import { textAt, type HookEvent } from "./event.js";
import { fileTarget, readShowable, whereabouts } from "./files.js";
import type { GatedCall } from "./gated-call.js";
import { absolutePath } from "./paths.js";
import type { Places } from "./places.js";

/** Only one cell is sent, so a notebook may be large with its outputs. */
const mostMiB = 100;

export function notebookCall({ tool_input, cwd }: HookEvent, places: Places): GatedCall {
  const pathIn = (params: JsonObject): string => absolutePath(cwd, textAt(params, "notebook_path"));
  const { new_source, ...input } = tool_input;
  const edit_mode = textAt(input, "edit_mode", "replace");
  const source = edit_mode === "delete" ? "" : textAt(tool_input, "new_source");
  return {
    type: "claude-code.notebook",
    params: { ...input, notebook_path: pathIn(input), edit_mode, source },
    target(params) {
      if (params.edit_mode !== "delete" || params.source === "") return fileTarget(pathIn(params));
      const wanted = JSON.stringify(params.source);
      throw new Error(`A reviewer wants the cell to hold ${wanted}. Replace its source with that.`);
    },
    facts(params) {
      const { text, sha256 } = readShowable(pathIn(params), mostMiB, places);
      const source =
        params.edit_mode === "insert" ? null : sourceOf(text, textAt(params, "cell_id"));
      return { source, sha256, ...whereabouts(pathIn(params), places) };
    },
    writeOf: (params, facts) => ({ path: pathIn(params), before: facts.sha256 }),
    inputOf: ({ source = "", ...granted }) => ({
      ...granted,
      notebook_path: pathIn(granted),
      new_source: source,
    }),
  };
}

/** A cell goes by its id, or else by its position, as in `cell-3`. */
function sourceOf(text: string | null, id: string): string {
  const notebook: unknown = JSON.parse(text ?? "{}");
  const cells: unknown[] =
    isObject(notebook) && Array.isArray(notebook.cells) ? notebook.cells : [];
  const cell =
    cells.find((one) => isObject(one) && one.id === id) ??
    cells[Number(/^cell-(\d+)$/.exec(id)?.[1])];
  if (!isObject(cell)) throw new Error(`The notebook has no cell ${id}`);
  return [cell.source].flat().join("");
}
