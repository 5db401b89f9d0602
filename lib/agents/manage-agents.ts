import { z } from "zod";
import { addressesOf, owns, type Standing } from "@/lib/gate/authority";
import {
  audited,
  databaseTime,
  takeTurn,
  type Actor,
  type PersonActor,
  type Transaction,
} from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { issueKey, liveAt, type KeyScope } from "./keys";
import { lostInterval, requireAcknowledged } from "./lost-interval";

/** Owners manage their own agents, and the operator everyone's. */
export type Manager = (PersonActor & Standing) | Exclude<Actor, PersonActor>;

export const agentName = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, "Use up to 63 letters, digits, dots, dashes or underscores");

export const agentInput = z.object({
  name: agentName,
  /** A person's email or a team's name. */
  owner: z
    .string()
    .trim()
    .regex(/^\P{Cc}+$/u, "Give an email or a team's name"),
});

function requireOwner(actor: Manager, owner: string | null): void {
  if (actor.kind === "operator") return;
  if (actor.kind === "person" && owner !== null && owns(actor, { owner })) return;
  throw new Fault("forbidden", "Only the agent's owner, holding the owner role, can do this.");
}

export function ownedBy(person: Standing): Prisma.AgentWhereInput {
  const addresses = { in: addressesOf(person) };
  return { OR: [{ ownerPersonId: addresses }, { ownerTeamId: addresses }] };
}

async function findOwner(
  tx: Transaction,
  owner: string,
): Promise<{ ownerPersonId?: string; ownerTeamId?: string; warning?: string }> {
  const email = owner.toLowerCase();
  const team = await tx.team.findUnique({ where: { name: owner } });
  const people = await tx.person.findMany({
    where: {
      disabledAt: null,
      ...(team ? { memberships: { some: { teamId: team.id } } } : { email }),
    },
  });
  if (!team && people.length === 0) {
    const advice = "Add them first with `countersign user add`.";
    throw new Fault("not_found", `${owner} is neither an active person nor a team. ${advice}`);
  }
  const duties = { reviewer: "decide its proposals", owner: "settle its unknown outcomes" };
  const lacking = (["reviewer", "owner"] as const)
    .filter((role) => !people.some(({ roles }) => roles.includes(role)))
    .map((role) => `Nobody can ${duties[role]} until ${owner} has the ${role} role.`);
  return {
    ...(team ? { ownerTeamId: team.id } : { ownerPersonId: people[0]?.id }),
    warning: lacking.join(" ") || undefined,
  };
}

export function addAgent(
  actor: Manager,
  input: z.input<typeof agentInput>,
  scope: KeyScope = "both",
): Promise<{ key: string; warning?: string }> {
  return audited(actor, async (tx, record) => {
    const { name, owner: ownerName } = parse(agentInput, input);
    const { warning, ...owner } = await findOwner(tx, ownerName);
    requireOwner(actor, owner.ownerPersonId ?? owner.ownerTeamId ?? null);
    const data = { name, ...owner };
    const [agent] = await tx.agent.createManyAndReturn({ data, skipDuplicates: true });
    if (!agent) throw new Fault("conflict", `An agent named ${name} exists. Choose another name.`);
    const { key, keyId } = await issueKey(tx, agent.id, scope);
    await record("agent.added", { agentId: agent.id, keyId, scope, ...owner });
    return { key, warning };
  });
}

async function findAgent(tx: Transaction, name: string): Promise<{ id: string; owner: string }> {
  const agent = await tx.agent.findUnique({ where: { name: parse(agentName, name) } });
  if (!agent) throw new Fault("not_found", `No agent is named ${name}. Check the list of agents.`);
  return { id: agent.id, owner: agent.ownerPersonId ?? agent.ownerTeamId ?? "" };
}

export async function findOwnAgent(tx: Transaction, actor: Manager, name: string): Promise<string> {
  const { id, owner } = await findAgent(tx, name);
  requireOwner(actor, owner);
  return id;
}

/** Pausing grants nothing and shows nothing, so an admin may do it to anyone's agent. */
export function pausesAnyAgent(actor: Manager): boolean {
  return actor.kind === "person" ? actor.roles.includes("admin") : actor.kind === "operator";
}

function isOwnerOrAdmin(actor: Manager, owner: string): boolean {
  return pausesAnyAgent(actor) || (actor.kind === "person" && owns(actor, { owner }));
}

function setPaused(actor: Manager, name: string, paused: boolean): Promise<void> {
  return audited(actor, async (tx, record) => {
    const { id: agentId, owner } = await findAgent(tx, name);
    if (!isOwnerOrAdmin(actor, owner)) {
      throw new Fault("forbidden", "Only the agent's owner or an admin can pause or resume it.");
    }
    if (!paused) await requireAcknowledged(tx);
    const changes = paused
      ? { OR: [{ pausedAt: null }, { pausedWithAll: true }] }
      : { pausedAt: { not: null } };
    const { count } = await tx.agent.updateMany({
      where: { id: agentId, ...changes },
      data: { pausedAt: paused ? new Date() : null, pausedWithAll: false },
    });
    if (count > 0) await record(paused ? "agent.paused" : "agent.resumed", { agentId });
  });
}

/**
 * A paused agent can neither propose nor redeem. Its open proposals wait for it.
 * One that is paused by name stays so when all are resumed.
 */
export const pauseAgent = (actor: Manager, name: string): Promise<void> =>
  setPaused(actor, name, true);

export const resumeAgent = (actor: Manager, name: string): Promise<void> =>
  setPaused(actor, name, false);

/** Unused approvals by the old owner lapse. The agent's keys go on working. */
export function setAgentOwner(
  actor: Manager,
  input: z.input<typeof agentInput>,
): Promise<{ agentId: string; warning?: string }> {
  return audited(actor, async (tx, record) => {
    const { name, owner: ownerName } = parse(agentInput, input);
    await takeTurn(tx);
    const { id: agentId, owner: before } = await findAgent(tx, name);
    if (!isOwnerOrAdmin(actor, before)) {
      throw new Fault("forbidden", "Only the agent's owner or an admin can hand it over.");
    }
    const { warning, ...owner } = await findOwner(tx, ownerName);
    await tx.agent.update({
      where: { id: agentId },
      data: { ownerPersonId: null, ownerTeamId: null, ...owner },
    });
    await tx.agentKey.updateMany({
      where: { agentId, revokedAt: null },
      data: { formerOwners: { push: before } },
    });
    const after = owner.ownerPersonId ?? owner.ownerTeamId;
    await record("agent.owner_set", { agentId, before, after });
    return { agentId, warning };
  });
}

export interface KeySummary {
  id: string;
  hint: string;
  scope: KeyScope;
  createdAt: string;
  expiresAt?: string;
}

export interface AgentSummary {
  name: string;
  owner: string;
  paused: boolean;
  pausedWithAll: boolean;
  ownerDisabled: boolean;
  keys: KeySummary[];
  may: Record<"pause" | "handOver" | "manageKeys", boolean>;
}

/** Admins and auditors see every agent, and others their own. */
export async function listAgents(actor: Manager): Promise<AgentSummary[]> {
  const person = actor.kind === "person" ? actor : undefined;
  if (!person) requireOwner(actor, null);
  const seesAll = !person || person.roles.some((role) => role === "admin" || role === "auditor");
  const agents = await runtime().db.agent.findMany({
    where: seesAll ? {} : ownedBy(person),
    include: {
      ownerPerson: true,
      ownerTeam: true,
      keys: { where: liveAt(await databaseTime()), orderBy: { id: "asc" } },
    },
    orderBy: { name: "asc" },
  });
  const restored = (await lostInterval()) !== undefined;
  return agents.map(({ name, pausedAt, pausedWithAll, ownerPerson, ownerTeam, keys }) => {
    const owner = (ownerPerson ?? ownerTeam)?.id ?? "";
    const inCharge = isOwnerOrAdmin(actor, owner);
    return {
      name,
      owner: ownerPerson?.email ?? ownerTeam?.name ?? "",
      paused: restored || pausedAt !== null,
      pausedWithAll,
      ownerDisabled: Boolean(ownerPerson?.disabledAt),
      keys: keys.map(({ id, hint, scope, createdAt, expiresAt }) => ({
        ...{ id, hint, scope },
        createdAt: createdAt.toISOString(),
        expiresAt: expiresAt?.toISOString(),
      })),
      may: { pause: inCharge, handOver: inCharge, manageKeys: !person || owns(person, { owner }) },
    };
  });
}
