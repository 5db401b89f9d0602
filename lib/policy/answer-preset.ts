import { z } from "zod";
import type { DefinitionInput } from "@/lib/action-types/definition-input";
import { mayEdit } from "@/lib/action-types/owners";
import { reviseActionTypes } from "@/lib/action-types/save";
import { agentName, ownedBy } from "@/lib/agents/manage-agents";
import { day, later } from "@/lib/gate/clocks";
import { canonical } from "@/lib/gate/json";
import { lapseOf, listOf, noStrikes } from "@/lib/gate/rule";
import { describeLapse, describeRule, describeStop } from "@/lib/gate/rule-words";
import type { Viewer } from "@/lib/people/standing";
import { audited, takeTurn, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { definitionIn, loadSetting } from "@/lib/rules/plan";
import type { RuleInput } from "@/lib/rules/rule-input";
import { presetName, presetPath, type Offered, type Preset } from "./offer-preset";
import { applyToUnused, changedBy, reviseRules } from "./save-rules";

const termDays = 90;

export const presetId = z.object({ agent: agentName, name: presetName });
type PresetId = z.output<typeof presetId>;

export interface OfferedRule {
  rule: RuleInput;
  sentence: string;
  stop?: string;
  /** The sentence of the stored rule that it would replace. */
  replaces?: string;
}

/** What accepting a preset would add today. */
export interface PresetView extends PresetId, Pick<Offered, "status"> {
  agentId: string;
  digest: string;
  actionTypes: DefinitionInput[];
  rules: OfferedRule[];
  /** Its rules that were saved, and are no longer in force. */
  lapsed: { name: string; why: string }[];
  /** Types that somebody has described already. A preset never changes those. */
  described: string[];
}

function answerable(viewer: Viewer): Prisma.AgentWhereInput {
  if (mayEdit(viewer, null)) return {};
  return viewer.roles.includes("owner") ? ownedBy(viewer) : { id: { in: [] } };
}

export type OpenOffer = PresetId & { path: string };

/** Those that the viewer may answer, of one agent or of all. */
export async function openOffers(viewer: Viewer, agent?: string): Promise<OpenOffer[]> {
  const offers = await runtime().db.preset.findMany({
    where: { status: "offered", agent: { name: agent, ...answerable(viewer) } },
    select: { name: true, agent: { select: { name: true } } },
    orderBy: [{ agent: { name: "asc" } }, { name: "asc" }],
  });
  return offers.map(({ name, agent }) => ({
    name,
    agent: agent.name,
    path: presetPath(agent.name, name),
  }));
}

export async function viewPreset(
  viewer: Viewer,
  { agent, name }: PresetId,
  db: Transaction = runtime().db,
): Promise<PresetView | undefined> {
  const stored = await db.preset.findFirst({
    where: { name, agent: { name: agent, ...answerable(viewer) } },
  });
  if (!stored) return undefined;
  const preset = JSON.parse(stored.body) as Preset; // It was checked before it was stored.
  const { now, types, rules } = await loadSetting(db);
  const typeOf = (rule: RuleInput): DefinitionInput | undefined => {
    const [only = "", ...others] = listOf(rule.type);
    return others.length > 0
      ? undefined
      : (types.get(only) ?? preset.actionTypes.find(({ type }) => type === only));
  };
  const offered = preset.rules.flatMap((draft): OfferedRule[] => {
    const latest = rules.get(draft.name);
    const { expires, enabled, ...before } = latest ? definitionIn(latest) : draft;
    if (latest && canonical(before) === canonical(draft)) return [];
    const allows = draft.effect === "allow";
    const term = later(now, termDays * day)
      .toISOString()
      .slice(0, 10);
    return [
      {
        rule: { ...draft, expires: allows ? term : undefined },
        sentence: describeRule(draft, typeOf(draft)),
        stop: allows ? describeStop(draft) : undefined,
        replaces: latest && describeRule(latest, typeOf(latest)),
      },
    ];
  });
  const saved = preset.rules.flatMap((draft) => rules.get(draft.name) ?? []);
  const struck = await db.rule.findMany({ where: { id: { in: saved.map(({ id }) => id) } } });
  const lapsed = saved.flatMap((rule) => {
    const strikes = struck.find(({ id }) => id === rule.id) ?? noStrikes;
    const lapse = lapseOf(rule, strikes, now);
    return lapse ? [{ name: rule.name, why: describeLapse(lapse, rule, strikes) }] : [];
  });
  return {
    ...{ agent, name, agentId: stored.agentId, status: stored.status, digest: stored.digest },
    actionTypes: preset.actionTypes.filter(({ type }) => !types.has(type)),
    described: preset.actionTypes.map(({ type }) => type).filter((type) => types.has(type)),
    rules: offered,
    lapsed,
  };
}

export const answerInput = presetId.extend({
  /** Of the preset that the person read. */
  digest: z.string(),
  /** The names that they chose. With none, the preset is dismissed. */
  actionTypes: z.array(z.string()).max(1000),
  rules: z.array(z.string()).max(100),
});

/** Saves the chosen parts as the person's own, with the checks that the editors make: all, or none. */
export async function answerPreset(
  viewer: Viewer,
  answer: z.output<typeof answerInput>,
): Promise<void> {
  const plans = await audited(viewer, async (tx, record) => {
    await takeTurn(tx);
    const view = await viewPreset(viewer, answer, tx);
    if (!view) throw new Fault("not_found", "There is no such preset, or its agent is not yours.");
    const status = answer.actionTypes.length + answer.rules.length > 0 ? "accepted" : "dismissed";
    const read = { agentId: view.agentId, name: view.name, digest: answer.digest };
    const { count } = await tx.preset.updateMany({ where: read, data: { status } });
    if (count === 0 || view.digest !== answer.digest) {
      throw new Fault(
        "conflict",
        "The agent has changed this preset meanwhile. Reload the page, and read it again.",
      );
    }
    const types = view.actionTypes.filter(({ type }) => answer.actionTypes.includes(type));
    const rules = view.rules
      .map(({ rule }) => rule)
      .filter(({ name }) => answer.rules.includes(name));
    await reviseActionTypes(tx, record, viewer, types);
    const saved = await reviseRules(tx, record, viewer, rules);
    if ("mistakes" in saved) {
      const told = saved.mistakes.map(
        ({ path: [index], message }) => `${rules[Number(index)]?.name ?? ""}: ${message}`,
      );
      throw new Fault("invalid_input", `${told.join(" ")} Nothing was saved.`);
    }
    await record(`preset.${status}`, read);
    return saved.value;
  });
  await applyToUnused(changedBy(plans));
}
