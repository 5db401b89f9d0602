import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { OfferedPreset } from "../../protocol.js";
import { clientOf, keyOf } from "./client.js";
import type { Options, Task } from "./options.js";
import { keysFolder, projectSettings, userSettings } from "./places.js";
import { preset } from "./preset.js";
import { changeJson } from "./settings-file.js";
import { hooksOf, withHooks } from "./settings.js";

const settingsFile = ({ user }: Options): string =>
  user ? userSettings() : projectSettings(process.cwd());

export const tasks: Record<Task, (options: Options) => Promise<void> | void> = {
  async install(options) {
    // First, since with a wrong address or key the hook would deny every call.
    const offered = await clientOf(options).offerPreset(preset);
    const keyFile = options.keyFile ?? storeKey(keyOf(options));
    const file = settingsFile(options);
    changeJson(file, (settings) => withHooks(settings, hooksOf({ ...options, keyFile })));
    console.log(`The hook is in ${file}, and its key in ${keyFile}.`);
    console.log(describeOffer(offered));
    console.log("Then start Claude Code, in a shell that does not have COUNTERSIGN_KEY set.");
  },
  uninstall(options) {
    const file = settingsFile(options);
    if (existsSync(file)) changeJson(file, (settings) => withHooks(settings, {}));
    console.log(`The hook is not in ${file} now. Revoke its key on the Agents page.`);
  },
  print(options) {
    console.log(JSON.stringify({ hooks: hooksOf(options) }, null, 2));
  },
  async preset(options) {
    console.log(describeOffer(await clientOf(options).offerPreset(preset)));
  },
};

/** Outside any repository, and outside the environment that the model's commands inherit. */
function storeKey(key: string): string {
  // One key has one name, so two installations are one command, which Claude Code runs once.
  const name = createHash("sha256").update(key).digest("hex").slice(0, 8);
  const file = join(keysFolder(), `agent-${name}.key`);
  mkdirSync(keysFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(file, `${key}\n`, { mode: 0o600 });
  return file;
}

function describeOffer({ status, url, leftOut }: OfferedPreset): string {
  const standing =
    status === "offered"
      ? `Every read asks a person until the agent's owner accepts the preset: ${url}`
      : `The agent's owner has ${status} the preset: ${url}`;
  return [standing, ...leftOut.map((part) => `The server left out ${part}`)].join("\n");
}
