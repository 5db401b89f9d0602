import { saveActionTypes } from "@/lib/action-types/save";
import { latestVersions } from "@/lib/action-types/versions";
import { addAgent } from "@/lib/agents/manage-agents";
import { addPerson } from "@/lib/people/manage-people";
import { audited, operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { reviseRules } from "@/lib/policy/save-rules";
import { ruleInput } from "@/lib/rules/rule-input";

const verbs = ["Refund", "Credit", "Charge", "Discount", "Transfer"];
const nouns = ["order", "invoice", "account"];
const kinds = nouns.flatMap((noun) =>
  verbs.map((verb) => ({ type: `${noun}.${verb.toLowerCase()}`, verb, noun })),
);
const teams = 5;

const numbered = (name: string, n: number): string => `${name}-${String(n).padStart(2, "0")}`;
export const emailOf = (n: number): string => `${numbered("person", n)}@example.com`;
export const auditorEmail = "auditor@example.com";

export interface Cast {
  /** The team owns the agent, and its members decide. */
  agents: { id: string; team: string; members: string[] }[];
  types: ((typeof kinds)[number] & Record<"typeId" | "allow" | "deny", string>)[];
}

/** 30 people in 5 teams, of whom the first is in three, with 20 agents, 15 types and 16 rules. */
export async function addCast(): Promise<void> {
  await addPerson(operator, { email: auditorEmail, roles: ["auditor", "admin"] });
  for (let n = 0; n < 30; n++) {
    await addPerson(operator, {
      email: emailOf(n),
      roles: n < teams ? ["reviewer", "owner"] : ["reviewer"],
      teams: (n === 0 ? [0, 1, 2] : [n % teams]).map((team) => numbered("team", team)),
    });
  }
  for (let n = 0; n < 20; n++)
    await addAgent(operator, { name: numbered("agent", n), owner: numbered("team", n % teams) });
  await saveActionTypes(
    operator,
    kinds.map(({ type, verb, noun }) => ({
      type,
      consequence: `${verb} {params.credits} credits on ${noun} {target.id} for {params.customer}`,
      fields: { "params.credits": { narrow: "lower" }, "params.token": { secret: true } },
    })),
  );
  const credits = (op: string, value: number): object[] => [{ field: "params.credits", op, value }];
  const terms = { effect: "allow", owner: emailOf(0), expires: "2099-01-01" };
  const rules = [
    ...kinds.map(({ verb, noun, type }) => ({
      ...{ name: `small-${noun}-${verb.toLowerCase()}`, type, ...terms, when: credits("lte", 100) },
    })),
    {
      name: "too-large",
      effect: "deny",
      type: kinds.map(({ type }) => type),
      when: credits("gt", 5000),
    },
  ].map((rule) => ruleInput.parse(rule));
  const saved = await audited(operator, (tx, record) => reviseRules(tx, record, operator, rules));
  if ("mistakes" in saved) throw new Error(saved.mistakes[0]?.message);
}

export async function loadCast(): Promise<Cast> {
  const { db } = runtime();
  const [agents, members, rules, versions] = await Promise.all([
    db.agent.findMany({ orderBy: { name: "asc" } }),
    db.membership.findMany({ orderBy: { person: { email: "asc" } } }),
    db.rule.findMany(),
    latestVersions(),
  ]);
  const ruleNamed = (name: string): string => rules.find((rule) => rule.name === name)?.id ?? "";
  return {
    agents: agents.map(({ id, ownerTeamId }) => ({
      id,
      team: ownerTeamId ?? "",
      members: members
        .filter(({ teamId }) => teamId === ownerTeamId)
        .map(({ personId }) => personId),
    })),
    types: kinds.map((kind) => ({
      ...kind,
      typeId: versions.get(kind.type)?.id ?? "",
      allow: ruleNamed(`small-${kind.noun}-${kind.verb.toLowerCase()}`),
      deny: ruleNamed("too-large"),
    })),
  };
}
