import type { Role, Standing } from "@/lib/gate/authority";
import type { Actor, PersonActor, Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";

/** A signed-in person, as read from the database for this request. */
export type Viewer = PersonActor & Standing & { email: string };

export async function findViewer(where: Prisma.PersonWhereInput): Promise<Viewer | undefined> {
  const person = await runtime().db.person.findFirst({
    where: { ...where, disabledAt: null },
    include: { memberships: true },
  });
  if (!person) return undefined;
  const { id, name, email, roles, memberships } = person;
  return { kind: "person", id, name, email, roles, teams: memberships.map((m) => m.teamId) };
}

/** Who may manage people and agents: a signed-in person, within their roles, or the operator. */
export type Manager = Viewer | Exclude<Actor, PersonActor>;

export function requireRole(actor: Manager, ...anyOf: Role[]): void {
  if (actor.kind === "operator") return;
  if (actor.kind === "person" && anyOf.some((role) => actor.roles.includes(role))) return;
  throw new Fault("forbidden", `This needs the ${anyOf.join(" or ")} role. Ask an admin for it.`);
}

/** Everyone who is not disabled, and has one of these roles. */
export async function activePeople(
  anyOf: Role[],
  db: Transaction = runtime().db,
): Promise<(Standing & { email: string })[]> {
  const people = await db.person.findMany({
    where: { disabledAt: null, roles: { hasSome: anyOf } },
    select: { id: true, name: true, email: true, roles: true, memberships: true },
    orderBy: { id: "asc" },
  });
  return people.map(({ memberships, ...person }) => ({
    ...person,
    teams: memberships.map(({ teamId }) => teamId),
  }));
}
