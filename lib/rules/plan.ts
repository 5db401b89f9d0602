import { v7 as uuid } from "uuid";
import type { Checked, Mistake } from "@/lib/action-types/mistakes";
import {
  allOwners,
  mayEdit,
  nameAmong,
  ownerNamed,
  type Author,
  type Owner,
} from "@/lib/action-types/owners";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import type { Standing } from "@/lib/gate/authority";
import { canonical } from "@/lib/gate/json";
import { listOf, type Rule, type RuleDefinition } from "@/lib/gate/rule";
import { databaseTime, type Transaction } from "@/lib/platform/audit";
import { misfits } from "./misfits";
import type { RuleInput } from "./rule-input";
import { keepersAmong, loadKeepers, loadRules } from "./rulebook";

/** `basedOn` is the version that the author had before them, if a newer one should stop them. */
export type RuleRevision = RuleInput & { basedOn?: number };

/** What saving one revision does. */
export interface RulePlan {
  change: "added" | "updated" | "unchanged";
  before?: RuleInput;
  after: RuleInput;
  /** As it will stand. */
  rule: Rule;
}

/** All that a revision is checked against. */
export interface Setting {
  now: Date;
  rules: Map<string, Rule>;
  types: Map<string, Definition>;
  /** Each agent's owner, by the agent's name. */
  agents: Map<string, string | null>;
  owners: Owner[];
  keepers: Standing[];
}

export async function loadSetting(db: Transaction): Promise<Setting> {
  const agents = await db.agent.findMany();
  const types = await latestVersions(undefined, db);
  return {
    now: await databaseTime(db),
    rules: new Map((await loadRules(db)).map((rule) => [rule.name, rule])),
    types: new Map([...types].map(([name, stored]) => [name, definitionOf(stored)])),
    agents: new Map(agents.map((one) => [one.name, one.ownerPersonId ?? one.ownerTeamId])),
    owners: await allOwners(db),
    keepers: await loadKeepers(db),
  };
}

export function definitionIn(rule: Rule): RuleDefinition {
  const { id, version, ownerId, keepers, vouched, reviewedAt, ...definition } = rule;
  return definition;
}

/** A rule as a policy file has it. */
export function inputOf(rule: Rule, owners: Owner[]): RuleInput {
  const { name, effect, ...rest } = definitionIn(rule);
  return { name, effect, owner: nameAmong(owners, rule.ownerId), ...rest };
}

/** Leaving out `owner` or `enabled` keeps what is stored, so an old file does not undo a disabling. */
export function planRule(
  author: Author,
  revision: RuleRevision,
  setting: Setting,
): Checked<RulePlan> {
  const { owner, basedOn, enabled, ...given } = revision;
  const { now, owners } = setting;
  const latest = setting.rules.get(given.name);
  const isAdmin = mayEdit(author, null);
  const ownerId = ownerNamed(owners, owner)?.id ?? (latest ? latest.ownerId : author.id);
  const keepers = keepersAmong(setting.keepers, ownerId);
  const rule: Rule = {
    ...given,
    ...((enabled ?? latest?.enabled) === false && { enabled: false }),
    ...{ id: latest?.id ?? uuid(), version: (latest?.version ?? 0) + 1, ownerId, keepers },
    // An admin's own rule lasts only while they are one.
    vouched: isAdmin && author.id !== ownerId,
    reviewedAt: now,
  };
  const [before, after] = [latest && inputOf(latest, owners), inputOf(rule, owners)];

  const refusal = refusalOf(author, revision, rule, setting);
  if (refusal) return { mistakes: [refusal] };
  if (latest && canonical(before) === canonical(after)) {
    return { value: { change: "unchanged", before, after, rule: latest } };
  }
  const mistakes = [
    ...ownerMistakes(rule, latest),
    ...agentMistakes(author, rule, setting),
    ...misfits(rule, setting.types),
  ];
  if (mistakes.length > 0) return { mistakes };
  return { value: { change: latest ? "updated" : "added", before, after, rule } };
}

function refusalOf(
  author: Author,
  { name, owner, basedOn }: RuleRevision,
  rule: Rule,
  { rules, owners }: Setting,
): Mistake | undefined {
  const latest = rules.get(name);
  if (basedOn === 0 && latest) {
    return { path: ["name"], message: `A rule named ${name} exists. Choose another name.` };
  }
  if (latest && !mayEdit(author, latest.ownerId)) {
    return { path: ["name"], message: `Only its owner or an admin can change the rule ${name}.` };
  }
  if (basedOn !== undefined && basedOn !== rule.version - 1) {
    const message = `Someone has saved version ${rule.version - 1} of ${name} meanwhile. Look at it before you replace it.`;
    return { path: [], message };
  }
  if (owner && !ownerNamed(owners, owner)) {
    const message = `The owner ${owner} is neither a person nor a team. Add them first with \`countersign user add\`.`;
    return { path: ["owner"], message };
  }
  return mayEdit(author, rule.ownerId)
    ? undefined
    : {
        path: ["owner"],
        message: "Only an admin can give a rule to someone else. Name yourself or your team.",
      };
}

function ownerMistakes({ effect, enabled, ownerId, keepers }: Rule, latest?: Rule): Mistake[] {
  const keptWhileOff = enabled === false && latest?.ownerId === ownerId;
  if (effect !== "allow" || keepers.length > 0 || keptWhileOff) return [];
  const message = ownerId
    ? "Its owner must be an active person with the owner or admin role, or a team that has one."
    : "A rule that allows needs an owner. Give a person's email or a team's name.";
  return [{ path: ["owner"], message }];
}

/** Owners write rules for their own agents, and admins for all. */
function agentMistakes(author: Author, rule: Rule, { agents }: Setting): Mistake[] {
  const names = listOf(rule.agent);
  const messages = names.map((name) => {
    const owner = agents.get(name);
    if (owner === undefined)
      return `No agent is named ${name}. Check the name, or add the agent first.`;
    return !mayEdit(author, owner) && `${name} is not your agent. Ask its owner or an admin.`;
  });
  if (names.length === 0 && !mayEdit(author, null)) {
    messages.push("Name one or more of your agents. Only an admin can write a rule for all.");
  }
  return messages.flatMap((message) => (message ? { path: ["agent"], message } : []));
}
