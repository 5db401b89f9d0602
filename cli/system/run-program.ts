import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";

export interface Ending {
  ok: boolean;
  /** Both output streams, unless `stdio` sends them elsewhere. */
  output: string;
}

/** Runs a program to its end. One that cannot start is a failure like any other. */
export async function runProgram(
  program: string,
  args: string[],
  options: SpawnOptions = {},
): Promise<Ending> {
  let output = "";
  try {
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => (output += text));
    }
    await once(child, "close");
    return { ok: child.exitCode === 0, output: output.trim() };
  } catch (error) {
    return { ok: false, output: String(error) };
  }
}
