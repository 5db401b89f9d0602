import { z } from "zod";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import type { Actor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { alterationsOf, type Altered } from "./before-and-after";
import { kindNames, routineKinds } from "./change-kinds";
import { tell, typesOf, type ListedEvent, type Lookup } from "./change-words";
import { overseeingRoles } from "./roles";
import { versionsFor } from "./stored-versions";

const [pageSize, mostAltered] = [50, 200];

const date = z.iso
  .date("Give a date such as 2027-01-31")
  .refine((day) => day >= "1970", "Give a date from 1970 on");

export const changeFilter = z
  .object({
    kind: z.enum(["all", ...Object.keys(kindNames)], "Choose a kind from the list"),
    /** What they did, and what was done to their account. */
    person: z.union([z.literal("operator"), z.uuid()], "Choose a person from the list"),
    /** Days in UTC, both included. */
    from: date,
    to: date,
    /** The last event of the page before. */
    before: z.string().regex(/^\d{1,18}$/, "Start again from the newest"),
  })
  .partial();
export type ChangeFilter = z.output<typeof changeFilter>;

export interface Change {
  id: string;
  at: string;
  who: string;
  did: string;
  proposalId?: string;
  /** Whether the thing was there before, and is after. */
  sides: ("before" | "after")[];
  altered: Altered[];
  /** How many more parts differ. */
  more: number;
}

type Row = ListedEvent & {
  id: string;
  at: Date;
  actorKind: Actor["kind"];
  actorId: string | null;
};

const newest = `ORDER BY at DESC, id DESC LIMIT ${pageSize + 1}`;

// Each type is read on its own, so that the rare are not sought among the common.
// The first condition is that of the index `events_changes`, word for word.
const query = `
  SELECT id, at, type, "actorKind", "actorId",
    data || jsonb_strip_nulls(jsonb_build_object('proposalId', "proposalId")) AS data
  FROM unnest($1::text[]) wanted, LATERAL (
    SELECT * FROM events WHERE ("proposalId" IS NULL OR type = 'content.opened')
      AND type = wanted AND NOT data ? 'drill'
      AND ($2::text IS NULL OR $2 IN ("actorId"::text, "actorKind", data ->> 'personId'))
      AND ($3::date IS NULL OR at >= $3::timestamp AT TIME ZONE 'UTC')
      AND ($4::date IS NULL OR at < ($4 + 1)::timestamp AT TIME ZONE 'UTC')
      AND ($5::bigint IS NULL OR (at, id) < ((SELECT at FROM events WHERE id = $5), $5))
    ${newest}) found
  ${newest}`;

async function lookupFor(viewer: Viewer, rows: Row[]): Promise<Lookup> {
  const { db } = runtime();
  const ids = [...new Set(JSON.stringify(rows).match(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g))];
  const where = { id: { in: ids } };
  const [{ owners, ...versions }, rules, keys] = await Promise.all([
    versionsFor(viewer, rows),
    db.rule.findMany({ where, select: { id: true, name: true } }),
    db.agentKey.findMany({ where, select: { id: true, hint: true } }),
  ]);
  const names = await namesOf([...ids, ...owners]);
  for (const { id, name } of rules) names.set(id, name);
  for (const { id, hint } of keys) names.set(id, `…${hint}`);
  return { ...versions, name: (id) => names.get(id ?? "") ?? id ?? "" };
}

function changeOf(row: Row, look: Lookup): Change {
  const { id, at, actorKind, actorId, data } = row;
  const name = look.name(actorId);
  const told = tell(row, look);
  const altered = alterationsOf(told, look.name);
  return {
    ...{ id, at: at.toISOString(), did: told.did },
    who: {
      person: name,
      agent: `The agent ${name}`,
      operator: "The operator",
      system: "Countersign",
    }[actorKind],
    proposalId: "proposalId" in data ? data.proposalId : undefined,
    sides: (["before", "after"] as const).filter((side) => told[side]),
    altered: altered.slice(0, mostAltered),
    more: Math.max(0, altered.length - mostAltered),
  };
}

/** Newest first. `older` is the `before` of the next page. */
export async function listChanges(
  viewer: Viewer,
  { kind: wanted, person, from, to, before }: ChangeFilter = {},
): Promise<{ changes: Change[]; older?: string }> {
  requireRole(viewer, ...overseeingRoles);
  const types = typesOf((kind) =>
    wanted ? [kind, "all"].includes(wanted) : !routineKinds.includes(kind),
  );
  const { rows } = await runtime().pool.query<Row>(query, [types, person, from, to, before]);
  const shown = rows.slice(0, pageSize);
  const look = await lookupFor(viewer, shown);
  return {
    changes: shown.map((row) => changeOf(row, look)),
    older: rows.length > pageSize ? shown.at(-1)?.id : undefined,
  };
}
