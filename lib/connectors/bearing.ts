import { definitionOf, latestVersion } from "@/lib/action-types/versions";
import { serves, type ConnectorDefinition } from "@/lib/gate/connector";
import { selects } from "@/lib/gate/match";
import { runtime } from "@/lib/platform/runtime";
import { currentRulebook } from "@/lib/rules/rulebook";

/** What bears on adding, changing or removing a connector. */
export interface Bearing {
  described: boolean;
  /** Pending proposals and unused grants, which a change makes stale. */
  waiting: number;
  /** Unknown outcomes, which are not sent again after a change. */
  unknown: number;
  /** Its agents whose proposals can escape every route, and so need only their owner. */
  unrouted: string[];
}

export async function bearingOf(connector: ConnectorDefinition): Promise<Bearing> {
  const { db } = runtime();
  const { environment } = connector;
  const open = { type: connector.type, environment, endedAt: null };
  const [stored, { routebook }, agents, waiting, unknown] = await Promise.all([
    latestVersion(connector.type),
    currentRulebook(),
    agentNames(),
    db.proposal.count({ where: { ...open, redeemedAt: null } }),
    db.proposal.count({ where: { ...open, status: "unknown", connectorId: { not: null } } }),
  ]);
  const type = stored ? definitionOf(stored) : { type: connector.type };
  const unconditional = routebook.routes.filter(
    ({ enabled, when, unless, onBehalfOf }) =>
      enabled !== false && !when?.length && !unless?.length && onBehalfOf === undefined,
  );
  const unrouted = agents.filter(
    (agent) =>
      serves(connector, agent) &&
      !unconditional.some((route) => selects(route, { agent, type, environment }, true)),
  );
  return { described: stored !== null, waiting, unknown, unrouted };
}

export async function agentNames(): Promise<string[]> {
  const agents = await runtime().db.agent.findMany({
    select: { name: true },
    orderBy: { name: "asc" },
  });
  return agents.map(({ name }) => name);
}
