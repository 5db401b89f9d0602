import { allOwners, editingRoles, mayEdit } from "@/lib/action-types/owners";
import type { Definition } from "@/lib/gate/action-type";
import { day, later } from "@/lib/gate/clocks";
import { defaultReview } from "@/lib/gate/rule";
import type { Snapshot } from "@/lib/gate/snapshot";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { catalogueFor } from "@/lib/rules/catalogue";
import { inputOf } from "@/lib/rules/plan";
import type { RuleInput } from "@/lib/rules/rule-input";
import { listActionTypes } from "./list-action-types";
import { pinnedDraft, type Loosening } from "./pinned-draft";

/** What the editor starts from. */
export interface OpenedRule {
  /** It leaves out `enabled`, so that saving never undoes a disabling. `withPins` fills an empty `pin`. */
  draft: RuleInput;
  /** 0 for a new rule. */
  version: number;
  disabled?: boolean;
  pinned?: { proposalId: string; loosenings: Loosening[] };
  /** For a rule that becomes one that allows. */
  usualExpiry: string;
  /** What the form offers this person. */
  choices: Record<"agents" | "types" | "tags" | "owners", string[]> & { anyAgent: boolean };
}

/** A stored rule by its name, work to deny, or a proposal that the viewer has read, with its type's secrets. */
export type Source =
  | { name?: string }
  | { deny: Record<"agent" | "type" | "environment", string> }
  | { snapshot: Snapshot; type: Definition };

/** With no source, it is a new rule with cautious terms. Nothing is stored by opening. */
export async function openRule(viewer: Viewer, source: Source = {}): Promise<OpenedRule> {
  requireRole(viewer, ...editingRoles);
  const [{ rules, agents }, { described, undescribed }, owners, now] = await Promise.all([
    catalogueFor(viewer),
    listActionTypes(viewer),
    allOwners(),
    databaseTime(),
  ]);
  const usualExpiry = later(now, 90 * day)
    .toISOString()
    .slice(0, 10);
  const choices = {
    agents: agents.filter(({ owner }) => mayEdit(viewer, owner)).map(({ name }) => name),
    anyAgent: mayEdit(viewer, null),
    types: [...described, ...undescribed].map(({ type }) => type),
    tags: [...new Set(described.flatMap(({ tags = [] }) => tags))],
    owners: owners
      .filter(({ id, active }) => active && mayEdit(viewer, id))
      .map(({ name }) => name),
  };
  const fresh = { version: 0, usualExpiry, choices };

  if ("snapshot" in source) {
    const { agent, proposal } = source.snapshot;
    if (!mayEdit(viewer, agent.owner)) {
      const message = `Only the owner of ${agent.name}, or an admin, can write rules for it.`;
      throw new Fault("forbidden", message);
    }
    if (source.snapshot.erased) {
      const message =
        "This proposal's content has been erased. Start from another, or write a new rule.";
      throw new Fault("not_found", message);
    }
    const { draft, loosenings } = pinnedDraft(source.snapshot, source.type);
    const pinned = { proposalId: proposal.id, loosenings };
    return { ...fresh, draft: { ...draft, owner: viewer.email }, pinned };
  }
  if ("deny" in source) {
    const draft: RuleInput = { name: "", effect: "deny", owner: viewer.email, pin: [] };
    return { ...fresh, draft: { ...draft, ...source.deny } };
  }
  if (source.name === undefined) {
    const draft: RuleInput = {
      ...{ name: "", effect: "allow", owner: viewer.email, environment: "production" },
      agent: choices.agents.length === 1 ? choices.agents : undefined,
      budget: { uses: 20, per: "24h" },
      pin: [],
      reviewEvery: defaultReview,
      expires: usualExpiry,
    };
    return { ...fresh, draft };
  }
  const rule = rules.find(({ name }) => name === source.name);
  if (!rule) throw new Fault("not_found", "There is no such rule, or it is not yours to see.");
  if (!mayEdit(viewer, rule.ownerId))
    throw new Fault("forbidden", "Only its owner or an admin can change this rule.");
  const { enabled, ...draft } = inputOf(rule, owners);
  // It starts pinned if it becomes a rule that allows.
  if (draft.effect !== "allow") draft.pin = [];
  return { ...fresh, draft, version: rule.version, disabled: enabled === false };
}
