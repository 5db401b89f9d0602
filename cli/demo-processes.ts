import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface, type Interface } from "node:readline";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { Fault } from "@/lib/platform/fault";
import { defer, ending, endWith } from "./lifetime";
import { packageRoot } from "./package-root";
import { print } from "./print";

/** Starts the sample shop, and gives its URL. */
export async function startShop(): Promise<string> {
  const output = startExample("shop", { PORT: "0" });
  const firstLine: unknown[] = await once(output, "line", { signal: ending });
  output.on("line", print);
  return String(firstLine[0]);
}

export function startAgents(given: {
  url: string;
  shopUrl: string;
  keys: Record<string, string>;
}): void {
  startExample("agents", {
    COUNTERSIGN_URL: given.url,
    SHOP_URL: given.shopUrl,
    COUNTERSIGN_KEYS: JSON.stringify(given.keys),
  }).on("line", print);
}

/** Gives the lines that the example prints. It gets none of the operator's settings. */
function startExample(name: string, settings: Record<string, string>): Interface {
  ending.throwIfAborted();
  const dist = join(packageRoot, "dist");
  const child = fork(join(dist, `${name}.js`), {
    execArgv: ["--import", pathToFileURL(join(dist, "exit-with-parent.js")).href],
    env: { NODE_ENV: "production", ...settings },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
    // Out of Ctrl-C's reach, so that the demo stops its parts in order.
    detached: true,
  });
  const exited = once(child, "exit").then(() => {
    if (child.exitCode === 0) return;
    endWith(new Fault("unavailable", `The demo's ${name} stopped unexpectedly. Start it again.`));
  }, endWith);
  defer(async () => {
    // Nothing that it holds outlives the demo, so there is nothing to drain.
    child.kill("SIGKILL");
    await exited;
  });
  return createInterface({ input: child.stdout ?? Readable.from([]) });
}
