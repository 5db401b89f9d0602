import { actionTypeOf, latestVersions } from "@/lib/action-types/versions";
import { liveAt, type KeyScope } from "@/lib/agents/keys";
import { lostInterval } from "@/lib/agents/lost-interval";
import { environmentsOf, reliesOnGuard, type Use } from "@/lib/drill/guard-only";
import type { ActionType } from "@/lib/gate/action-type";
import type { AgentStanding, Role } from "@/lib/gate/authority";
import { serves } from "@/lib/gate/connector";
import { selectsType } from "@/lib/gate/match";
import { listOf } from "@/lib/gate/rule";
import { rulebookOf } from "@/lib/gate/rulebook";
import { namesOf } from "@/lib/people/names";
import { findProvider } from "@/lib/people/sign-on/provider";
import { activePeople, requireRole, type Viewer } from "@/lib/people/standing";
import { audited, databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { loadConnectors } from "@/lib/rules/connectors";
import { healthOf } from "@/lib/rules/health";
import { currentRulebook } from "@/lib/rules/rulebook";
import { overseeingRoles } from "./roles";
import { waysToGrant, type Calls, type Way } from "./ways-to-grant";

export interface AgentAccess {
  name: string;
  owner: string;
  paused: boolean;
  /** Those that work now. */
  keys: { hint: string; scope: KeyScope; expires?: string }[];
}

export interface TypeAccess extends Use {
  described: boolean;
  /** Each with the agents for which it is open. */
  ways: (Way & { agents: string[] })[];
  /** Where Countersign itself sends it. No agent can then execute it. */
  connector?: string;
  /** The destination that demands an action token. */
  audience?: string;
  guardOnly: boolean;
  executors: string[];
}

export interface AccessReview extends Record<
  "admins" | "owners",
  Pick<Viewer, "name" | "email">[]
> {
  at: string;
  types: TypeAccess[];
  /** Agents have proposed more types and environments than are listed. */
  truncated: boolean;
  agents: AgentAccess[];
  /** The identity provider, if its groups give roles or teams. */
  provider?: string;
}

/** Agents choose types and environments, so there may be no end to them. */
export const mostUses = 1000;

/** It steps from one pair to the next along an index, however many proposals each has. */
const usesQuery = `
  WITH RECURSIVE uses AS (
    (SELECT type, environment FROM summaries ORDER BY 1, 2 LIMIT 1)
    UNION ALL SELECT next.* FROM uses, LATERAL (
      SELECT type, environment FROM summaries
      WHERE (type, environment) > (uses.type, uses.environment) ORDER BY 1, 2 LIMIT 1) next)
  SELECT * FROM uses LIMIT ${mostUses + 1}`;

type Agent = AgentStanding & Pick<AgentAccess, "keys">;

async function loadAgents(now: Date): Promise<Agent[]> {
  const rows = await runtime().db.agent.findMany({
    include: { keys: { where: liveAt(now), orderBy: { id: "asc" } } },
    orderBy: { name: "asc" },
  });
  const allPaused = (await lostInterval()) !== undefined;
  return rows.map(({ name, ownerPersonId, ownerTeamId, pausedAt, keys }) => ({
    ...{ name, owner: ownerPersonId ?? ownerTeamId ?? "", paused: allPaused || pausedAt !== null },
    formerOwners: keys.flatMap(({ formerOwners }) => formerOwners),
    keys: keys.map(({ hint, scope, expiresAt }) => ({
      hint,
      scope,
      expires: expiresAt?.toISOString(),
    })),
  }));
}

function accessTo(calls: Omit<Calls, "agent">, agents: Agent[]): TypeAccess {
  const { actionType, environment, rulebook } = calls;
  const connector = rulebook.connectorFor(actionType.type, environment);
  const ways = new Map<string, TypeAccess["ways"][number]>();
  const executors: string[] = [];
  for (const agent of agents.filter(({ name }) => !connector || serves(connector, name))) {
    const open = waysToGrant({ ...calls, agent });
    for (const way of open) {
      const key = JSON.stringify(way);
      if (!ways.has(key)) ways.set(key, { ...way, agents: [] });
      ways.get(key)?.agents.push(agent.name);
    }
    const mayRedeem = !agent.paused && agent.keys.some(({ scope }) => scope !== "propose");
    if (!connector && mayRedeem && open[0]?.kind !== "denial") executors.push(agent.name);
  }
  const order: Way["kind"][] = ["route", "owner", "rule", "denial"];
  return {
    ...{ type: actionType.type, environment, described: actionType.id !== null, executors },
    ways: [...ways.values()].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind)),
    ...(connector ? { connector: connector.url } : { audience: actionType.audience }),
    guardOnly: reliesOnGuard(actionType, environment, rulebook),
  };
}

/** Who and what can grant and execute each action type today, and who can change that. */
export async function reviewAccess(viewer: Viewer): Promise<AccessReview> {
  requireRole(viewer, ...overseeingRoles);
  const now = await databaseTime();
  const [{ rules, routebook }, connectors, described, { rows: seen }, agents, people, provider] =
    await Promise.all([
      ...([currentRulebook(), loadConnectors(), latestVersions()] as const),
      ...([runtime().pool.query<Use>(usesQuery), loadAgents(now)] as const),
      ...([activePeople(["admin", "owner"]), findProvider()] as const),
    ]);
  const inForce = (await healthOf(rules))
    .filter(({ state }) => state === "live" || state === "due")
    .map(({ rule }) => rule);
  const allowing = inForce.filter(({ effect }) => effect === "allow");

  function accessOfType(actionType: ActionType, used: string[]): TypeAccess[] {
    const about = inForce.filter((rule) => selectsType(rule, actionType, rule.effect !== "allow"));
    const rulebook = rulebookOf(about, routebook, connectors);
    // A way to grant is listed before anyone has used it.
    const named = [
      ...about.filter(({ effect }) => effect === "allow"),
      ...routebook.routes.filter(
        (one) => one.enabled !== false && selectsType(one, actionType, true),
      ),
    ].flatMap(({ environment }) => listOf(environment));
    return [...new Set([...used, ...named])]
      .sort()
      .map((environment) => accessTo({ now, actionType, environment, rulebook }, agents));
  }

  const known = [...described.keys(), ...allowing.flatMap(({ type }) => listOf(type))];
  const types: TypeAccess[] = [];
  for (const [type, used] of environmentsOf(known, [...seen.slice(0, mostUses), ...connectors]))
    types.push(
      ...accessOfType(await actionTypeOf({ type, typeId: described.get(type)?.id ?? null }), used),
    );

  const names = await namesOf(agents.map(({ owner }) => owner));
  const having = (role: Role): AccessReview["admins"] =>
    people.filter(({ roles }) => roles.includes(role)).map(({ name, email }) => ({ name, email }));
  return {
    ...{ at: now.toISOString(), types, truncated: seen.length > mostUses },
    agents: agents.map(({ name, owner, paused, keys }) => ({
      name,
      owner: names.get(owner) ?? owner,
      paused,
      keys,
    })),
    ...{ admins: having("admin"), owners: having("owner") },
    provider: provider?.mappings.length ? provider.issuer : undefined,
  };
}

export async function exportAccess(viewer: Viewer): Promise<AccessReview> {
  const review = await reviewAccess(viewer);
  await audited(viewer, (_, record) => record("access.exported", {}));
  return review;
}
