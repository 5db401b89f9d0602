import { structuredPatch } from "diff";
import type { Author } from "@/lib/action-types/owners";
import { reviseActionTypes, type Plan } from "@/lib/action-types/save";
import { audited, type Recorder, type Transaction } from "@/lib/platform/audit";
import { isFault } from "@/lib/platform/fault";
import type { RulePlan } from "@/lib/rules/plan";
import { cautionsOn } from "./cautions";
import { asYaml } from "./export-policy";
import { readPolicy, type Policy, type PolicyFile } from "./read-policy";
import { applyToUnused, changedBy, reviseRules } from "./save-rules";

export interface Applied {
  actionTypes: Plan[];
  rules: RulePlan[];
  cautions: string[];
}

/** Adds and updates by name: all of the file, or none. A dry run checks the same and stores nothing. */
export async function applyPolicy(
  author: Author,
  file: PolicyFile,
  { dryRun = false } = {},
): Promise<Applied> {
  const policy = readPolicy(file);
  const applied = await audited(author, (tx, record) => store(tx, record, author, policy), {
    dryRun,
  });
  if (!dryRun) await applyToUnused(changedBy(applied.rules));
  return applied;
}

async function store(
  tx: Transaction,
  record: Recorder,
  author: Author,
  policy: Policy,
): Promise<Applied> {
  // Types come first, since rules are checked against them.
  const actionTypes = await reviseActionTypes(tx, record, author, policy.actionTypes).catch(
    (error: unknown) => {
      if (!isFault(error)) throw error;
      const { type, key } = error.extra;
      const index = policy.actionTypes.findIndex((one) => one.type === type);
      const path = ["actionTypes", index, typeof key === "string" ? key : "type"];
      throw policy.faultOf([{ path, message: error.message }]);
    },
  );
  const rules = await reviseRules(tx, record, author, policy.rules);
  if ("value" in rules) {
    const cautions = await cautionsOn(
      tx,
      rules.value.map(({ rule }) => rule),
    );
    return { actionTypes, rules: rules.value, cautions };
  }
  throw policy.faultOf(
    rules.mistakes.map(({ path, message }) => ({ path: ["rules", ...path], message })),
  );
}

/** The lines of a unified diff between what is stored and what would be. */
export function diffOf({ before, after }: Plan | RulePlan): string[] {
  const [old, next] = [before ? asYaml(before) : "", asYaml(after)];
  const { hunks } = structuredPatch("", "", old, next, "", "", { context: 3 });
  return hunks.flatMap(({ lines }, index) => (index > 0 ? [" ...", ...lines] : lines));
}
