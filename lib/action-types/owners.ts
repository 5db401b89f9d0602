import { addressesOf, type Role, type Standing } from "@/lib/gate/authority";
import type { Actor, PersonActor, Transaction } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";

export type Author = (PersonActor & Standing) | Exclude<Actor, PersonActor>;

export const editingRoles: Role[] = ["owner", "admin"];
export const readingRoles: Role[] = [...editingRoles, "auditor"];

export function mayReadActionTypes({ roles }: Standing): boolean {
  return roles.some((role) => readingRoles.includes(role));
}

/** Owners edit their own action types and rules, and admins and the operator everyone's. */
export function mayEdit(author: Author, ownerId: string | null): boolean {
  if (author.kind !== "person") return author.kind === "operator";
  const own = author.roles.includes("owner") && addressesOf(author).includes(ownerId ?? "");
  return own || author.roles.includes("admin");
}

/** A person or a team. */
export interface Owner {
  id: string;
  /** As a definition gives it: a person's email or a team's name. */
  name: string;
  active: boolean;
}

export async function allOwners(db: Transaction = runtime().db): Promise<Owner[]> {
  const teams = await db.team.findMany({ orderBy: { name: "asc" } });
  const people = await db.person.findMany({
    select: { id: true, email: true, disabledAt: true },
    orderBy: { email: "asc" },
  });
  return [
    ...teams.map(({ id, name }) => ({ id, name, active: true })),
    ...people.map(({ id, email, disabledAt }) => ({ id, name: email, active: !disabledAt })),
  ];
}

export function nameAmong(owners: Owner[], id: string | null): string | undefined {
  return owners.find((owner) => owner.id === id)?.name;
}

export function ownerNamed(owners: Owner[], given: string | undefined): Owner | undefined {
  return owners.find(({ name }) => name === given || name === given?.toLowerCase());
}
