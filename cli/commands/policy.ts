import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Command } from "commander";
import { lapseOf, noStrikes, type Rule } from "@/lib/gate/rule";
import { describeLapse } from "@/lib/gate/rule-words";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { applyPolicy, diffOf } from "@/lib/policy/apply-policy";
import { asYaml, exportPolicy } from "@/lib/policy/export-policy";
import { largestPolicyBytes, type PolicyFile } from "@/lib/policy/read-policy";
import { operate } from "../open-installation";
import { print, reasonOf, tell } from "../print";

export const policyCommand = new Command("policy").description(
  "keep action types, rules and routes in a file",
);

policyCommand
  .command("apply <file>")
  .description("add and update what a YAML or JSON file lists: all of it, or none")
  .option("--dry-run", "show what would change, and change nothing")
  .action(async (name: string, { dryRun }: { dryRun?: boolean }) => {
    const file = await open(name);
    await operate(async () => {
      const { actionTypes, rules, routes, cautions } = await applyPolicy(operator, file, {
        dryRun,
      });
      const plans = [
        ...actionTypes.map((plan) => ({ ...plan, title: plan.type, remark: "" })),
        ...rules.map(({ rule, ...plan }) => ({
          ...{ ...plan, rule, title: `rule ${rule.name}`, version: rule.version },
          remark: remarkOn(rule),
        })),
        ...routes.map((plan) => ({
          ...plan,
          title: `route ${plan.route.name}`,
          version: plan.route.version,
          remark: "",
        })),
      ];
      for (const plan of plans) {
        const verb = dryRun && plan.change !== "unchanged" ? "would be " : "";
        print(`${plan.title}: ${verb}${plan.change} (version ${plan.version})${plan.remark}`);
        if (dryRun) for (const line of diffOf(plan)) print(`  ${line}`);
      }
      for (const caution of cautions) tell(caution);
      if (plans.length === 0) tell(`${name} lists no action types, rules or routes.`);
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

function remarkOn(rule: Rule): string {
  const lapse = lapseOf(rule, noStrikes, new Date());
  return lapse ? `, but ${describeLapse(lapse, rule, noStrikes)}` : "";
}

/** Reads one byte past the limit at most, which is enough to tell that a file is too large. */
async function open(name: string): Promise<PolicyFile> {
  try {
    return { name, bytes: await buffer(createReadStream(name, { end: largestPolicyBytes })) };
  } catch (error) {
    throw new Fault("not_found", `${name} cannot be read (${reasonOf(error)}). Check the path.`);
  }
}
