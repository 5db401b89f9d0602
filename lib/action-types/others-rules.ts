import type { Definition } from "@/lib/gate/action-type";
import { selectsType } from "@/lib/gate/match";
import type { RuleDefinition } from "@/lib/gate/rule";
import { labelIn } from "@/lib/gate/truth";
import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { mayEdit, type Author } from "./owners";

function escapes(rule: Partial<RuleDefinition>, before: Definition, after: Definition): boolean {
  if (rule.effect === "allow" || rule.enabled === false || !selectsType(rule, before, true))
    return false;
  const conditions = [...(rule.when ?? []), ...(rule.unless ?? [])];
  return (
    !selectsType(rule, after, true) ||
    conditions.some((one) => labelIn(one, after) && !labelIn(one, before))
  );
}

/** Rules and routes go by a type's tags, impact and fields, so editing those could waive somebody else's. */
export async function requireOthersRulesKept(
  tx: Transaction,
  author: Author,
  changes: { before?: Definition; after: Definition }[],
): Promise<void> {
  if (mayEdit(author, null)) return;
  const latest = await tx.ruleVersion.findMany({
    distinct: "ruleId",
    orderBy: { version: "desc" },
  });
  const routes = await tx.routeVersion.findMany({ distinct: "name", orderBy: { version: "desc" } });
  for (const { ownerId, definition } of [
    ...latest,
    ...routes.map((one) => ({ ...one, ownerId: null })),
  ]) {
    const rule = JSON.parse(definition) as Partial<RuleDefinition> & { name: string }; // It was checked before it was stored.
    const found = changes.find(({ after, before = { type: after.type } }) =>
      escapes(rule, before, after),
    );
    if (!found || mayEdit(author, ownerId)) continue;
    const { type } = found.after;
    throw new Fault(
      "forbidden",
      `This would take ${type} out of the reach of the ${rule.effect ? "rule" : "route"} ${rule.name}, which is not yours. Ask an admin to make the change.`,
      { type },
    );
  }
}
