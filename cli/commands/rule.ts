import { Command } from "commander";
import { operator } from "@/lib/platform/audit";
import { listRules } from "@/lib/policy/list-rules";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { reviewRule } from "@/lib/rules/store";
import { operate } from "../open-installation";
import { printTable, tell } from "../print";

export const ruleCommand = new Command("rule").description(
  "look after the rules that allow, ask and deny",
);

const minuteOf = (time = ""): string => time && `${time.slice(0, 16)}Z`;

/** Says what was done, and why that is not enough if the rule is still not in force. */
async function tellResult(done: string, name: string): Promise<void> {
  const { rules } = await listRules(operator, { search: name });
  const lapse = rules.find((rule) => rule.name === name)?.lapse;
  tell(`${done} ${name}${lapse ? `, but ${lapse}` : ""}.`);
}

ruleCommand
  .command("list")
  .description("list every rule, those that need attention first")
  .action(() =>
    operate(async () => {
      const { rules } = await listRules(operator);
      printTable(
        ["NAME", "EFFECT", "STATE", "OWNER", "USES", "REVIEW BY", "EXPIRES"],
        rules.map(({ name, effect, state, owner = "", uses, reviewBy, expires }) => [
          ...[name, effect, state, owner, effect === "ask" ? "" : String(uses)],
          ...[minuteOf(reviewBy), minuteOf(expires)],
        ]),
      );
    }),
  );

ruleCommand
  .command("disable <name>")
  .description("take a rule out of force at once, with its unused grants")
  .action((name: string) =>
    operate(async () => {
      await setRuleEnabled(operator, name, false);
      tell(`Disabled ${name}.`);
    }),
  );

ruleCommand
  .command("enable <name>")
  .description("put a disabled rule back in force")
  .action((name: string) =>
    operate(async () => {
      await setRuleEnabled(operator, name, true);
      await tellResult("Enabled", name);
    }),
  );

ruleCommand
  .command("review <name>")
  .description("move a rule's review date on, and restart it if it has stopped")
  .action((name: string) =>
    operate(async () => {
      await reviewRule(operator, name);
      await tellResult("Reviewed", name);
    }),
  );
