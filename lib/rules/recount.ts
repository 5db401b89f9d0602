import { amountAt } from "@/lib/gate/amounts";
import { budgetFieldOf, shareOf } from "@/lib/gate/budget";
import { evaluate } from "@/lib/gate/condition";
import type { Definition } from "@/lib/gate/action-type";
import type { Request } from "@/lib/gate/content";
import { canonical } from "@/lib/gate/json";
import type { Rule, RuleDefinition } from "@/lib/gate/rule";
import { scopeOf } from "@/lib/gate/scope";
import type { Transaction } from "@/lib/platform/audit";

const usesAtOnce = 200;

/** What a rule's budgets add up: the field, and whatever could say in which currency. */
function summedBy(rule: RuleDefinition | undefined): string {
  const pins = rule?.when?.filter(({ op }) => op === "eq" || op === "in");
  return canonical([rule && budgetFieldOf(rule), pins]);
}

/** A rule's earlier uses count towards a budget that it is given later, or that adds up something else. */
export async function recountShares(
  tx: Transaction,
  before: RuleDefinition | undefined,
  rule: Rule,
  types: Map<string, Definition>,
): Promise<void> {
  const field = budgetFieldOf(rule);
  if (!before || !field || summedBy(before) === summedBy(rule)) return;
  for (let after: string | undefined; ;) {
    const uses = await tx.proposal.findMany({
      where: { ruleId: rule.id, id: { gt: after } },
      select: {
        id: true,
        type: true,
        contents: { where: { name: "request" }, select: { body: true } },
      },
      orderBy: { id: "asc" },
      take: usesAtOnce,
    });
    const shares = uses.flatMap(({ id, type, contents }) =>
      contents.map(({ body }) => {
        const scope = scopeOf(JSON.parse(body) as Request);
        const { pins } = amountAt({ field }, rule, types.get(type) ?? { type });
        const share = pins.every((pin) => evaluate(pin, scope)) ? shareOf(rule, scope) : null;
        return { id, share: Number(share) > 0 ? share : null };
      }),
    );
    await tx.$executeRaw`UPDATE proposals p SET share = s.share
      FROM json_to_recordset(${JSON.stringify(shares)}::json) s(id uuid, share numeric) WHERE p.id = s.id`;
    if (uses.length < usesAtOnce) return;
    after = uses.at(-1)?.id;
  }
}
