#!/usr/bin/env node
import { inspect } from "node:util";
import { Command } from "commander";
import { isFault } from "@/lib/platform/fault";
import manifest from "@/package.json" with { type: "json" };
import { agentCommand } from "./commands/agent";
import { auditCommand } from "./commands/audit";
import { backupCommand } from "./commands/backup";
import { demoCommand } from "./commands/demo";
import { doctorCommand } from "./commands/doctor";
import { drillCommand } from "./commands/drill";
import { policyCommand } from "./commands/policy";
import { restoreCommand } from "./commands/restore";
import { ruleCommand } from "./commands/rule";
import { signInCommand } from "./commands/sign-in";
import { signingKeyCommand } from "./commands/signing-key";
import { startCommand } from "./commands/start";
import { userCommand } from "./commands/user";
import { tell } from "./print";

const program = new Command("countersign")
  .description(manifest.description)
  .version(manifest.version)
  .addCommand(startCommand)
  .addCommand(demoCommand)
  .addCommand(drillCommand)
  .addCommand(doctorCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(userCommand)
  .addCommand(signInCommand)
  .addCommand(signingKeyCommand)
  .addCommand(agentCommand)
  .addCommand(auditCommand)
  .addCommand(ruleCommand)
  .addCommand(policyCommand);

const outputs = [process.stdout, process.stderr];
// A closed pipe or terminal must not cut the clean-up short.
for (const output of outputs) output.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  tell(isFault(error) ? error.message : inspect(error));
  process.exitCode = 1;
}

// Next.js leaves timers behind, so the process would not end by itself.
await Promise.all(outputs.map((output) => new Promise((flushed) => output.write("", flushed))));
process.exit();
