import { readFileSync } from "node:fs";
import { Countersign } from "../../countersign.js";
import { messageOf } from "../../error.js";
import { agentKey } from "../../settings.js";
import type { Options } from "./options.js";

export function keyOf({ keyFile }: Options): string {
  try {
    return agentKey(keyFile && readFileSync(keyFile, "utf8"));
  } catch (cause) {
    if (!keyFile) throw cause;
    const advice = "Install the hook again, with COUNTERSIGN_KEY set.";
    throw new Error(`There is no key in ${keyFile} (${messageOf(cause)}). ${advice}`, { cause });
  }
}

export function clientOf(options: Options): Countersign {
  const { url, environment } = options;
  // Somebody is watching a spinner, and would sooner hear that the server is away.
  return new Countersign({ url, key: keyOf(options), environment, retrySeconds: 2 });
}
