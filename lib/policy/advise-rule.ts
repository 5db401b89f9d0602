import { z } from "zod";
import type { Mistake } from "@/lib/action-types/mistakes";
import { fieldsOf, type Definition } from "@/lib/gate/action-type";
import { operandsOf } from "@/lib/gate/condition";
import type { Condition } from "@/lib/gate/condition-words";
import { selectsType } from "@/lib/gate/match";
import { isWithin } from "@/lib/gate/path";
import { listOf, type Rule, type RuleDefinition } from "@/lib/gate/rule";
import { scopeOf, type Scope } from "@/lib/gate/scope";
import { unpinnedAmounts } from "@/lib/gate/too-wide";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { typeForWords } from "@/lib/rules/catalogue";
import { loadSetting } from "@/lib/rules/plan";
import { matchFields, ruleInput } from "@/lib/rules/rule-input";
import { adviseOnPin, withPins, type PinAdvice } from "./pins";
import { previewCall } from "./preview-call";
import { checkDraft, type Work } from "./rule-draft";

const mostTypes = 5;

/** What the server can tell the editor about a draft, finished or not. */
export interface Advice {
  mistakes: Mistake[];
  /** What the sentence takes its fields' names from. */
  type: Definition;
  /** Fields to suggest, from the types' descriptions and their latest calls. */
  paths: string[];
  /** The condition that a limit on money lacks. */
  currency?: Condition;
  expired: boolean;
  pins: PinAdvice;
}

const typesInput = z.object({ type: matchFields.type });

interface Vocabulary extends Pick<Advice, "type" | "paths"> {
  known: { type: Definition; call: Scope }[];
}

/** What is known of the types that a draft, of a rule or a route, is about. */
export async function vocabularyOf(
  viewer: Viewer,
  draft: unknown,
  types: Map<string, Definition>,
): Promise<Vocabulary> {
  const match = typesInput.safeParse(draft).data ?? {};
  const known = await Promise.all(
    typesOf(match, types).map(async (type) => ({ type, ...(await previewCall(viewer, type)) })),
  );
  const { type, fields } = typeForWords(match, types);
  return {
    type: { type, fields },
    paths: [...new Set(known.flatMap((one) => usablePaths(one.type, one.paths)))],
    known: known.map((one) => ({ type: one.type, call: scopeOf(one.call) })),
  };
}

export async function adviseOnRule(viewer: Viewer, work: Work): Promise<Advice> {
  const setting = await loadSetting(runtime().db);
  const pins = await adviseOnPin(viewer, work.draft);
  const draft = await withPins(viewer, work.draft, pins.now);
  const checked = checkDraft(viewer, { ...work, draft }, setting);
  const { known, ...vocabulary } = await vocabularyOf(viewer, work.draft, setting.types);
  const rule = ruleInput.safeParse(draft).data;
  return {
    ...vocabulary,
    pins,
    mistakes: "mistakes" in checked ? checked.mistakes : [],
    currency:
      rule?.effect === "allow"
        ? known.flatMap((one) => lackingCurrencies(rule, one.type, one.call))[0]
        : undefined,
    expired: Date.parse(rule?.expires ?? "") <= setting.now.getTime(),
  };
}

function typesOf(match: Pick<Rule, "type">, types: Map<string, Definition>): Definition[] {
  const names = listOf(match.type);
  return [
    ...[...types.values()].filter((type) => names.length > 0 && selectsType(match, type, false)),
    ...names.filter((name) => !name.includes("*") && !types.has(name)).map((type) => ({ type })),
  ].slice(0, mostTypes);
}

/** No rule may turn on a label, and one that turned on a secret would give it away. */
function usablePaths(type: Definition, seen: string[]): string[] {
  const barred = fieldsOf(type, ({ change, secret }) => change === "label" || secret);
  return [...Object.keys(type.fields ?? {}), ...seen].filter(
    (path) => !barred.some(([outer]) => isWithin(path, outer)),
  );
}

/** Each names the currency of the latest call, if there is one. */
function lackingCurrencies(rule: RuleDefinition, type: Definition, call: Scope): Condition[] {
  return unpinnedAmounts(rule, type).flatMap(({ isMoney, currency }) => {
    const [seen] = currency ? operandsOf(currency, call) : [];
    const code = typeof seen === "string" && /^[a-z]{3}$/i.test(seen) ? seen : undefined;
    if (!currency || !(isMoney || code)) return [];
    return { ...currency, each: currency.each && "every", op: "eq", value: code ?? "USD" };
  });
}
