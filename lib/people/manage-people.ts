import { z } from "zod";
import { roles, type Role } from "@/lib/gate/authority";
import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Person } from "@/lib/platform/generated/client";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { accessOf, administer, type Aftermath } from "./administer";
import { requirePasswords } from "./password-switch";
import { hashPassword, newPassword } from "./passwords";
import { requireRole, type Manager } from "./standing";
import { waysIn, type WaysIn } from "./ways-in";

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.html5Email, error: "Give an email address" }));

export const displayName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, "Use 1 to 100 characters on one line");

export const teamName = displayName.refine((name) => !name.includes("@"), "Leave out the @");

const personInput = z.object({
  email: emailAddress,
  name: displayName.optional(),
  roles: z
    .array(z.enum(roles, `Choose from ${roles.join(", ")}`))
    .min(1, "Give at least one role")
    .transform((chosen) => roles.filter((role) => chosen.includes(role))),
  teams: z.array(teamName).optional(),
  password: newPassword.optional(),
});

export interface PersonInput {
  email: string;
  name?: string;
  roles?: string[];
  teams?: string[];
  password?: string;
}

export async function findPerson(tx: Transaction, typedEmail: string): Promise<Person> {
  const email = parse(emailAddress, typedEmail);
  const person = await tx.person.findUnique({ where: { email } });
  if (person) return person;
  throw new Fault("not_found", `Nobody has the email ${email}. See \`countersign user list\`.`);
}

export async function setTeams(tx: Transaction, personId: string, names: string[]): Promise<void> {
  await tx.team.createMany({ data: names.map((name) => ({ name })), skipDuplicates: true });
  const teams = await tx.team.findMany({ where: { name: { in: names } } });
  await tx.membership.deleteMany({ where: { personId } });
  await tx.membership.createMany({ data: teams.map(({ id }) => ({ personId, teamId: id })) });
}

export async function addPerson(actor: Manager, input: PersonInput): Promise<void> {
  const { email, name = email, roles, teams = [], password } = parse(personInput, input);
  const passwordHash = password && (await hashPassword(password));
  await administer(actor, async (tx, record) => {
    if (password) await requirePasswords(tx);
    const [person] = await tx.person.createManyAndReturn({
      data: { email, name, roles, passwordHash },
      skipDuplicates: true,
    });
    if (!person) {
      throw new Fault("conflict", `${email} already has an account. Update or enable that one.`);
    }
    await setTeams(tx, person.id, teams);
    const after = await accessOf(tx, person.id);
    await record("person.added", { personId: person.id, before: null, after });
  });
}

/** Replaces whichever of the name, roles, teams and password are given. */
export async function updatePerson(actor: Manager, input: PersonInput): Promise<Aftermath> {
  const { email, name, roles, teams, password } = parse(
    personInput.partial({ roles: true }),
    input,
  );
  const passwordHash = password && (await hashPassword(password));
  return administer(actor, async (tx, record) => {
    if (password) await requirePasswords(tx);
    const { id: personId } = await findPerson(tx, email);
    const before = await accessOf(tx, personId);
    await tx.person.update({ where: { id: personId }, data: { name, roles, passwordHash } });
    if (passwordHash) await signOutEverywhere(tx, personId);
    if (teams) await setTeams(tx, personId, teams);
    const after = await accessOf(tx, personId);
    await record("person.updated", { personId, before, after, passwordSet: Boolean(passwordHash) });
  });
}

/** Their sessions end, and their unused approvals no longer count. */
export function disablePerson(actor: Manager, email: string): Promise<Aftermath> {
  return administer(actor, async (tx, record) => {
    const { id: personId, disabledAt } = await findPerson(tx, email);
    if (disabledAt) return;
    const before = await accessOf(tx, personId);
    await tx.person.update({ where: { id: personId }, data: { disabledAt: new Date() } });
    await signOutEverywhere(tx, personId);
    await record("person.disabled", { personId, before, after: await accessOf(tx, personId) });
  });
}

/** Their roles and teams count again. */
export async function enablePerson(actor: Manager, email: string): Promise<void> {
  await administer(actor, async (tx, record) => {
    const { id: personId, disabledAt } = await findPerson(tx, email);
    if (!disabledAt) return;
    const before = await accessOf(tx, personId);
    await tx.person.update({ where: { id: personId }, data: { disabledAt: null } });
    // A sign-in that raced the disabling may have left a session behind.
    await tx.session.deleteMany({ where: { personId } });
    const after = await accessOf(tx, personId);
    await record("person.enabled", { personId, before, after });
  });
}

export async function signOutEverywhere(tx: Transaction, personId: string): Promise<void> {
  await tx.session.deleteMany({ where: { personId } });
  await tx.link.deleteMany({ where: { personId } });
}

export interface PersonSummary extends WaysIn {
  id: string;
  email: string;
  name: string;
  roles: Role[];
  teams: string[];
  teamIds: string[];
  disabled: boolean;
  passkeys: number;
}

export async function listPeople(actor: Manager): Promise<PersonSummary[]> {
  requireRole(actor, "admin", "auditor");
  const people = await runtime().db.person.findMany({
    include: {
      memberships: { include: { team: true }, orderBy: { team: { name: "asc" } } },
      _count: { select: { passkeys: true } },
    },
    orderBy: { email: "asc" },
  });
  const waysOf = await waysIn(people.map(({ id }) => id));
  return people.map(({ id, email, name, roles, memberships, disabledAt, _count }) => ({
    ...{ id, email, name, roles },
    teams: memberships.map(({ team }) => team.name),
    teamIds: memberships.map(({ teamId }) => teamId),
    disabled: disabledAt !== null,
    passkeys: _count.passkeys,
    ...waysOf(id),
  }));
}

export async function teamNames(): Promise<string[]> {
  const teams = await runtime().db.team.findMany({ orderBy: { name: "asc" } });
  return teams.map(({ name }) => name);
}
