import { structuredPatch } from "diff";
import type { Checked } from "@/lib/action-types/mistakes";
import { reviseActionTypes, type Plan } from "@/lib/action-types/save";
import type { Manager } from "@/lib/people/standing";
import { audited, type Recorder, type Transaction } from "@/lib/platform/audit";
import { isFault } from "@/lib/platform/fault";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";
import type { RulePlan } from "@/lib/rules/plan";
import type { RoutePlan } from "@/lib/rules/route-plan";
import { cautionsOn, cautionsOnRoutes } from "./cautions";
import { asYaml } from "./export-policy";
import { readPolicy, type Policy, type PolicyFile } from "./read-policy";
import { reviseRoutes } from "./save-routes";
import { applyToUnused, changedBy, reviseRules } from "./save-rules";

export interface Applied {
  actionTypes: Plan[];
  rules: RulePlan[];
  routes: RoutePlan[];
  cautions: string[];
}

/** Adds and updates by name: all of the file, or none. A dry run checks the same and stores nothing. */
export async function applyPolicy(
  author: Manager,
  file: PolicyFile,
  { dryRun = false } = {},
): Promise<Applied> {
  const policy = readPolicy(file);
  const applied = await audited(author, (tx, record) => store(tx, record, author, policy), {
    dryRun,
  });
  if (dryRun) return applied;
  const reroutes = [...applied.actionTypes, ...applied.routes].some(
    ({ change }) => change !== "unchanged",
  );
  await (reroutes ? catchUpUnused() : applyToUnused(changedBy(applied.rules)));
  return applied;
}

async function store(
  tx: Transaction,
  record: Recorder,
  author: Manager,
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
  function valueOf<Value>(key: string, checked: Checked<Value>): Value {
    if ("value" in checked) return checked.value;
    throw policy.faultOf(
      checked.mistakes.map(({ path, message }) => ({ path: [key, ...path], message })),
    );
  }
  const rules = valueOf("rules", await reviseRules(tx, record, author, policy.rules));
  const routes = valueOf("routes", await reviseRoutes(tx, record, author, policy.routes));
  const cautions = [
    ...(await cautionsOn(
      tx,
      rules.map(({ rule }) => rule),
    )),
    ...(await cautionsOnRoutes(
      tx,
      routes.map(({ route }) => route),
    )),
  ];
  return { actionTypes, rules, routes, cautions };
}

/** The lines of a unified diff between what is stored and what would be. */
export function diffOf({ before, after }: Plan | RulePlan | RoutePlan): string[] {
  const [old, next] = [before ? asYaml(before) : "", asYaml(after)];
  const { hunks } = structuredPatch("", "", old, next, "", "", { context: 3 });
  return hunks.flatMap(({ lines }, index) => (index > 0 ? [" ...", ...lines] : lines));
}
