import { isDeepStrictEqual } from "node:util";
import type { Tool } from "../../guard.js";
import { failed, type ToolReport } from "../../tool-report.js";
import { asTyped } from "../shell-words.js";
import { targetInFolder } from "../target-in-folder.js";
import type { Exit } from "./child.js";
import type { Options } from "./options.js";
import { readWorkspace, type BoundFile } from "./workspace.js";

export interface Params {
  command: string[];
  folder: string;
  commit?: string;
  files?: BoundFile[];
}

/**
 * The commit and the files are in the params, so that jobs which differ in them never share a
 * proposal or a key. They are in the facts as well, so that a change while waiting is noticed.
 */
export async function commandTool(
  { command, bind, target, environment }: Options,
  run: (command: string[]) => Promise<Exit>,
): Promise<{ params: Params; tool: Tool<Params, object, object> }> {
  const first = await readWorkspace(bind);
  const setting = {
    folder: process.cwd(),
    ...(first.head && { commit: first.head }),
    ...(bind.length > 0 && { files: first.files }),
  };
  const known = [first];

  const tool: Tool<Params, object, object> = {
    environment,
    target({ command: words, ...rest }) {
      if (isDeepStrictEqual(rest, setting)) {
        return target ?? targetInFolder("command", asTyped(words), setting.folder);
      }
      const wanted = JSON.stringify(rest);
      throw new Error(`A reviewer asked for ${wanted} instead. Set that up, and start again.`);
    },
    async facts() {
      const { files, ...checkout } = known.pop() ?? (await readWorkspace(bind));
      const hashes = Object.fromEntries(files.map(({ name, sha256 }) => [name, sha256]));
      return { ...checkout, ...(bind.length > 0 && { hashes }) };
    },
    run: async (granted) => reportOf(await run(granted.command)),
  };
  return { params: { command, ...setting }, tool };
}

function reportOf(exit: Exit): object | ToolReport {
  if ("error" in exit) return failed(`The program could not start: ${exit.error}`);
  // It never came back to say how far it had got, so the outcome is unknown.
  if ("signal" in exit) throw new Error(`The command was ended by ${exit.signal}`);
  const result = { exitCode: exit.code };
  return exit.code === 0 ? result : failed(`The command exited with code ${exit.code}`, result);
}
