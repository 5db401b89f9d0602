import type { Mode } from "@/lib/gate/action";
import { addressesOf, type Standing } from "@/lib/gate/authority";
import { idempotencyKeyOf } from "@/lib/gate/connector";
import { erasedSentence } from "@/lib/gate/erased";
import type { Proposal, Status } from "@/lib/gate/proposal";
import { seated, type Requirement } from "@/lib/gate/seats";
import { ownedBy } from "@/lib/agents/manage-agents";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { currentRulebook } from "@/lib/rules/rulebook";
import { sentencesOf } from "./sentences";

export interface NamedRule {
  name: string;
  version: number;
}

/** The rules that answered in a person's place. One may grant what another later denies. */
export interface RulesBehind {
  allowedBy?: NamedRule;
  deniedBy?: NamedRule;
}

/** A proposal as one line of a list. */
export interface Row extends Pick<Proposal, "incident" | "recovery">, RulesBehind {
  id: string;
  status: Status;
  mode: Mode;
  type: string;
  digest: string;
  sentence: string;
  agent: string;
  agentPaused: boolean;
  environment: string;
  createdAt: string;
  deadline: string | null;
  /** `rehearsed` if it revises a dry run of the identical action, and that succeeded. */
  lineage?: "revision" | "rehearsed";
  /** While its outcome is unknown: what to look for at the destination. */
  sent?: { at: string; idempotencyKey: string };
  /** While it is pending, if it takes more than one approval. */
  progress?: { given: number; needed: number };
}

const nothing = { id: { in: [] } };

export function routedTo(person: Standing): Prisma.ProposalWhereInput {
  return person.roles.includes("reviewer")
    ? { audience: { hasSome: addressesOf(person) } }
    : nothing;
}

export function ofOwnAgents(person: Standing): Prisma.ProposalWhereInput {
  return person.roles.includes("owner") ? { agent: ownedBy(person) } : nothing;
}

/** The gate's `mayRead`, as a query. */
export function readableBy(person: Standing): Prisma.ProposalWhereInput {
  return person.roles.includes("auditor") ? {} : { OR: [routedTo(person), ofOwnAgents(person)] };
}

/** Only ever returns what the person may read, whatever else is asked for. */
export async function findRows(
  person: Standing,
  { where = {}, orderBy, take }: Pick<Prisma.ProposalFindManyArgs, "where" | "orderBy" | "take">,
): Promise<Row[]> {
  const proposals = await runtime().db.proposal.findMany({
    where: { AND: [readableBy(person), where] },
    select: {
      ...{
        id: true,
        type: true,
        status: true,
        mode: true,
        digest: true,
        environment: true,
        createdAt: true,
        deadline: true,
      },
      ...{ revisesId: true, actionKey: true, agent: { select: { name: true, pausedAt: true } } },
      ...{ ruleId: true, ruleVersion: true, incident: true, recovery: true },
      ...{ requirements: true, approvals: true, redeemedAt: true, typeId: true },
    },
    orderBy,
    take,
  });
  const sentences = await sentencesOf(proposals);
  const rules = await rulesBehind(proposals);
  const revisedIds = proposals.flatMap(({ revisesId }) => revisesId ?? []);
  const rehearsals =
    revisedIds.length === 0
      ? []
      : await runtime().db.proposal.findMany({
          where: { id: { in: revisedIds }, mode: "dry_run", status: "succeeded" },
          select: { id: true, actionKey: true },
        });
  const isBegun = proposals.some((one) => one.status === "pending" && one.approvals.length > 0);
  const reviewers = isBegun ? (await currentRulebook()).routebook.reviewers : [];
  return proposals.map(
    ({
      agent,
      createdAt,
      deadline,
      revisesId,
      actionKey,
      ruleId,
      ruleVersion,
      requirements,
      approvals,
      redeemedAt,
      typeId,
      ...row
    }) => ({
      ...row,
      ...rules.get(row.id),
      sentence: sentences.get(row.id) ?? erasedSentence(row),
      agent: agent.name,
      agentPaused: agent.pausedAt !== null,
      createdAt: createdAt.toISOString(),
      deadline: deadline?.toISOString() ?? null,
      sent:
        row.status === "unknown" && redeemedAt
          ? { at: redeemedAt.toISOString(), idempotencyKey: idempotencyKeyOf(row.id) }
          : undefined,
      progress:
        row.status === "pending" ? progressOf(requirements, approvals, reviewers) : undefined,
      lineage: rehearsals.some((one) => one.id === revisesId && one.actionKey === actionKey)
        ? "rehearsed"
        : revisesId
          ? "revision"
          : undefined,
    }),
  );
}

function progressOf(stored: unknown, approvals: string[], reviewers: Standing[]): Row["progress"] {
  const requirements = stored as Requirement[]; // The gate wrote this column, so it has its type.
  const needed = requirements.reduce((sum, one) => sum + one.approvals, 0);
  const approvers = reviewers.filter(({ id }) => approvals.includes(id));
  return needed > 1 ? { needed, given: seated(requirements, approvers).flat().length } : undefined;
}

type RuleUse = Pick<Proposal, "ruleId" | "ruleVersion">;

/** By the proposal's id. A rule's grant is in the proposal, and its denial only in the event. */
export async function rulesBehind(
  proposals: (Pick<Proposal, "id" | "status"> & RuleUse)[],
): Promise<Map<string, RulesBehind>> {
  const { db } = runtime();
  const refused = proposals.filter(({ status }) => status === "denied" || status === "revoked");
  const events =
    refused.length === 0
      ? []
      : await db.event.findMany({
          where: {
            proposalId: { in: refused.map(({ id }) => id) },
            type: { in: ["proposal.created", "proposal.denied", "proposal.revoked"] },
            data: { path: ["code"], equals: "denied_by_rule" },
          },
        });
  // The gate wrote this column, so it has its type.
  const denials = new Map(events.map(({ proposalId, data }) => [proposalId, data as RuleUse]));
  const ids = new Set([...proposals, ...denials.values()].flatMap(({ ruleId }) => ruleId ?? []));
  const rules = ids.size === 0 ? [] : await db.rule.findMany({ where: { id: { in: [...ids] } } });
  function named(use: RuleUse | undefined): NamedRule | undefined {
    const rule = rules.find(({ id }) => id === use?.ruleId);
    return rule && { name: rule.name, version: use?.ruleVersion ?? 0 };
  }
  return new Map(
    proposals.map((one) => [
      one.id,
      { allowedBy: named(one), deniedBy: named(denials.get(one.id)) },
    ]),
  );
}
