import { z } from "zod";
import { addressesOf, type Standing } from "@/lib/gate/authority";
import { grantedStatuses } from "@/lib/gate/proposal";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "./catch-up-overdue";
import { findRows, ofOwnAgents, routedTo, type Row } from "./rows";
import { outdatedVersions } from "./sentences";
import { awaitsSpotCheck } from "./spot-checks";

type Where = Prisma.ProposalWhereInput;

const pageSize = 100;
const largestPage = 3200;
/** This many waiting proposals of one agent fold into a group. */
const floodSize = 10;
const mostFloods = 10;

const typed = z
  .string()
  .transform(
    (text) =>
      text
        .replace(/\p{Cc}/gu, " ")
        .trim()
        .slice(0, 200)
        .toWellFormed() || undefined,
  )
  .optional();

/** It comes from the address bar, so whatever is wrong in it falls back to the default. */
export const inboxFilter = z.object({
  view: z.enum(["waiting", "granted", "reconcile", "decided", "spot-checks"]).catch("waiting"),
  limit: z.coerce.number().int().min(1).max(largestPage).catch(pageSize),
  ...{ q: typed, agent: typed, environment: typed, type: typed },
});
export type InboxFilter = z.output<typeof inboxFilter>;
export type View = InboxFilter["view"];

export interface Inbox {
  view: View;
  /** Soonest deadline first, with the rows of a flood together. */
  rows: Row[];
  floods: { agent: string; count: number }[];
  /** The `limit` that would show more, if there is more. */
  nextLimit?: number;
  counts: Record<Exclude<View, "decided">, number>;
  /** What there is to filter by. */
  choices: Record<"agent" | "environment" | "type", string[]>;
  newest?: Pick<Row, "id" | "agent" | "type" | "environment">;
}

function views(person: Standing): Record<View, Where> {
  const mine = { OR: [routedTo(person), ofOwnAgents(person)] };
  const addressed = { hasSome: addressesOf(person) };
  const inTime = { deadline: { gt: new Date() } };
  return {
    waiting: {
      ...routedTo(person),
      ...inTime,
      status: "pending",
      awaiting: addressed,
      NOT: { excused: addressed },
    },
    granted: { ...mine, ...inTime, status: { in: [...grantedStatuses] } },
    reconcile: { ...ofOwnAgents(person), endedAt: null, status: "unknown" },
    // What a rule let through, and no person has touched, is only in the history.
    decided: {
      AND: [
        mine,
        { OR: [{ ruleId: null }, { heldKey: { not: null } }, { incident: { not: null } }] },
      ],
      status: { not: "pending" },
    },
    "spot-checks": { ...mine, ...awaitsSpotCheck },
  };
}

/** Every word must be in the sentence, the type or the agent's name. Params are not searched. */
async function matching({ q = "", agent, environment, type }: InboxFilter): Promise<Where> {
  // A search of a stored sentence would confirm a guess at what has since become secret in it.
  const current = (q ? await outdatedVersions() : []).map(({ version }): Where => {
    const { typeId } = version;
    return {
      OR: [
        { type: { not: version.type } },
        { typeId: { not: typeId } },
        ...(typeId ? [{ typeId: null }] : []),
      ],
    };
  });
  const words = q
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, 8)
    .map((word): Where => {
      // A sentence is stored as JSON, and Prisma leaves LIKE's own signs unescaped.
      const contains = JSON.stringify(word)
        .slice(1, -1)
        .replace(/[\\%_]/g, "\\$&");
      const has = { contains, mode: "insensitive" } as const;
      return {
        OR: [
          { type: has },
          { agent: { name: has } },
          { AND: current, contents: { some: { name: "sentence", body: has } } },
        ],
      };
    });
  return { AND: words, environment, type, ...(agent && { agent: { name: agent } }) };
}

export async function loadInbox(person: Standing, filter: InboxFilter): Promise<Inbox> {
  await catchUpOverdue(20);
  const { proposal } = runtime().db;
  const where = views(person);
  const [list, waiting, granted, reconcile, spotChecks, [newest], choices] = await Promise.all([
    listOf(person, { AND: [where[filter.view], await matching(filter)] }, filter),
    proposal.count({ where: where.waiting }),
    proposal.count({ where: where.granted }),
    proposal.count({ where: where.reconcile }),
    proposal.count({ where: where["spot-checks"] }),
    findRows(person, { where: where.waiting, orderBy: { createdAt: "desc" }, take: 1 }),
    choicesIn(where[filter.view], filter.view),
  ]);
  const counts = { waiting, granted, reconcile, "spot-checks": spotChecks };
  return { view: filter.view, ...list, counts, choices, newest };
}

async function listOf(
  person: Standing,
  where: Where,
  { view, limit }: InboxFilter,
): Promise<Pick<Inbox, "rows" | "floods" | "nextLimit">> {
  const crowds =
    view !== "waiting"
      ? []
      : await runtime().db.proposal.groupBy({
          by: ["agentId"],
          where,
          _count: true,
          having: { agentId: { _count: { gte: floodSize } } },
          orderBy: { _count: { agentId: "desc" } },
          take: mostFloods,
        });
  // Each flood has a page of its own, so that it pushes nobody else's proposals off the list.
  const flooders = crowds.map(({ agentId }) => agentId);
  const pages = await Promise.all(
    [{ notIn: flooders }, ...flooders].map((agentId) =>
      findRows(person, {
        where: { AND: [where, { agentId }] },
        orderBy: view === "decided" ? { id: "desc" } : [{ deadline: "asc" }, { id: "asc" }],
        take: limit + 1,
      }),
    ),
  );
  const [others = [], ...groups] = pages.map((page) => page.slice(0, limit));
  const entries = [...others.map((row) => [row]), ...groups];
  if (groups.length > 0)
    entries.sort(([a], [b]) => (a?.deadline ?? "").localeCompare(b?.deadline ?? ""));
  return {
    rows: entries.flat(),
    floods: crowds.map(({ _count }, index) => ({
      agent: groups[index]?.[0]?.agent ?? "",
      count: _count,
    })),
    nextLimit:
      pages.some(({ length }) => length > limit) && limit < largestPage
        ? Math.min(limit * 2, largestPage)
        : undefined,
  };
}

async function choicesIn(where: Where, view: View): Promise<Inbox["choices"]> {
  const { proposal } = runtime().db;
  const select = { agentId: true, environment: true, type: true };
  // The past has no bound, so there the choices come from its latest part.
  const kinds =
    view === "decided"
      ? await proposal.findMany({ where, select, orderBy: { id: "desc" }, take: 1000 })
      : await proposal.groupBy({
          by: ["agentId", "environment", "type"],
          where,
          orderBy: { agentId: "asc" },
          take: 1000,
        });
  const agents = await runtime().db.agent.findMany({
    where: { id: { in: [...new Set(kinds.map(({ agentId }) => agentId))] } },
  });
  const distinct = (values: string[]): string[] => [...new Set(values)].sort();
  return {
    agent: distinct(agents.map(({ name }) => name)),
    environment: distinct(kinds.map(({ environment }) => environment)),
    type: distinct(kinds.map(({ type }) => type)),
  };
}
