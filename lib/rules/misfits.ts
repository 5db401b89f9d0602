import type { Mistake } from "@/lib/action-types/mistakes";
import { fieldsOf, type Definition } from "@/lib/gate/action-type";
import { isAmount } from "@/lib/gate/approved-values";
import { budgetFieldOf } from "@/lib/gate/budget";
import { overlaps, type Steps } from "@/lib/gate/path";
import { listOf, type RuleDefinition } from "@/lib/gate/rule";
import { unpinnedAmounts } from "@/lib/gate/too-wide";

/**
 * Where a rule could never work as written with a type that it names. The gate asks a person in
 * each of these cases, so for a type that a rule reaches by `*`, or that changes later, that is enough.
 */
export function misfits(rule: RuleDefinition, types: Map<string, Definition>): Mistake[] {
  return listOf(rule.type)
    .filter((name) => !name.includes("*"))
    .flatMap((name) => {
      const type = types.get(name) ?? { type: name };
      return [...labels(rule, type), ...currencies(rule, type), ...outlier(rule, type)];
    });
}

function labels(rule: RuleDefinition, type: Definition): Mistake[] {
  const uses = [
    ...(["when", "unless"] as const).flatMap((key) =>
      (rule[key] ?? []).flatMap(({ field, other }, index) =>
        [field, other].map((used): [Steps, string?] => [[key, index], used]),
      ),
    ),
    [["budget"], budgetFieldOf(rule)] as [Steps, string?],
  ];
  const all = fieldsOf(type, ({ change }) => change === "label");
  return uses.flatMap(([path, used = ""]) => {
    const [label] = all.find(([one]) => overlaps(one, used)) ?? [];
    const message = `${label ?? ""} is a label of ${type.type}, which no approval covers, so no rule may use it.`;
    return label ? { path, message } : [];
  });
}

function currencies(rule: RuleDefinition, type: Definition): Mistake[] {
  const open =
    rule.effect === "allow" && unpinnedAmounts(rule, type).find(({ isMoney }) => isMoney);
  if (!open) return [];
  const message = `A limit on ${open.place.field} needs its currency. Add a condition that ${open.currency?.field ?? ""} is one currency, such as USD.`;
  return [{ path: ["when"], message }];
}

function outlier({ unusual }: RuleDefinition, type: Definition): Mistake[] {
  if (!unusual || isAmount(type.fields?.[unusual.field] ?? {})) return [];
  const message = `Approved amounts are kept only for money and for numbers that can be lowered. Describe ${unusual.field} of ${type.type} as one of these first.`;
  return [{ path: ["unusual", "field"], message }];
}
