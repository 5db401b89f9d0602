import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Command } from "commander";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { applyPolicy, diffOf } from "@/lib/policy/apply-policy";
import { asYaml, exportPolicy } from "@/lib/policy/export-policy";
import { largestPolicyBytes, type PolicyFile } from "@/lib/policy/read-policy";
import { operate } from "../open-installation";
import { print, reasonOf, tell } from "../print";

export const policyCommand = new Command("policy").description("keep action types in a file");

policyCommand
  .command("apply <file>")
  .description("add and update what a YAML or JSON file lists: all of it, or none")
  .option("--dry-run", "show what would change, and change nothing")
  .action(async (name: string, { dryRun }: { dryRun?: boolean }) => {
    const file = await open(name);
    await operate(async () => {
      const plans = await applyPolicy(operator, file, { dryRun });
      for (const plan of plans) {
        const verb = dryRun && plan.change !== "unchanged" ? "would be " : "";
        print(`${plan.type}: ${verb}${plan.change} (version ${plan.version})`);
        if (dryRun) for (const line of diffOf(plan)) print(`  ${line}`);
      }
      if (plans.length === 0) tell(`${name} lists no action types.`);
      if (dryRun) tell("This was a dry run. Nothing was changed.");
    });
  });

policyCommand
  .command("export")
  .description("print the present policy, as YAML")
  .option("--json", "print it as JSON")
  .action(({ json }: { json?: boolean }) =>
    operate(async () => {
      const policy = await exportPolicy();
      process.stdout.write(json ? `${JSON.stringify(policy, null, 2)}\n` : asYaml(policy));
    }),
  );

/** Reads one byte past the limit at most, which is enough to tell that a file is too large. */
async function open(name: string): Promise<PolicyFile> {
  try {
    return { name, bytes: await buffer(createReadStream(name, { end: largestPolicyBytes })) };
  } catch (error) {
    throw new Fault("not_found", `${name} cannot be read (${reasonOf(error)}). Check the path.`);
  }
}
