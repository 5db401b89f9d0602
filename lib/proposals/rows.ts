import type { Mode } from "@/lib/gate/action";
import { addressesOf, type Standing } from "@/lib/gate/authority";
import type { Status } from "@/lib/gate/proposal";
import { ownedBy } from "@/lib/agents/manage-agents";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "./contents";

/** A proposal as one line of a list. */
export interface Row {
  id: string;
  status: Status;
  mode: Mode;
  type: string;
  digest: string;
  sentence: string;
  agent: string;
  environment: string;
  createdAt: string;
  deadline: string | null;
  /** `rehearsed` if it revises a dry run of the identical action, and that succeeded. */
  lineage?: "revision" | "rehearsed";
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
      ...{ revisesId: true, actionKey: true, agent: { select: { name: true } } },
    },
    orderBy,
    take,
  });
  const sentences = await contentOf(
    "sentence",
    proposals.map(({ id }) => id),
  );
  const revisedIds = proposals.flatMap(({ revisesId }) => revisesId ?? []);
  const rehearsals =
    revisedIds.length === 0
      ? []
      : await runtime().db.proposal.findMany({
          where: { id: { in: revisedIds }, mode: "dry_run", status: "succeeded" },
          select: { id: true, actionKey: true },
        });
  return proposals.map(({ agent, createdAt, deadline, revisesId, actionKey, ...row }) => ({
    ...row,
    sentence: sentences.get(row.id) ?? "",
    agent: agent.name,
    createdAt: createdAt.toISOString(),
    deadline: deadline?.toISOString() ?? null,
    lineage: rehearsals.some((one) => one.id === revisesId && one.actionKey === actionKey)
      ? "rehearsed"
      : revisesId
        ? "revision"
        : undefined,
  }));
}
