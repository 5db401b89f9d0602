import { z } from "zod";
import { roles, type Role } from "@/lib/gate/authority";
import { audited, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Person } from "@/lib/platform/generated/client";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { hashPassword, newPassword } from "./passwords";
import { requireRole, type Manager } from "./standing";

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

const personInput = z.object({
  email: emailAddress,
  name: displayName.optional(),
  roles: z
    .array(z.enum(roles, `Choose from ${roles.join(", ")}`))
    .min(1, "Give at least one role")
    .transform((chosen) => roles.filter((role) => chosen.includes(role))),
  teams: z.array(displayName.refine((name) => !name.includes("@"), "Leave out the @")).optional(),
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

async function setTeams(tx: Transaction, personId: string, names: string[]): Promise<string[]> {
  await tx.team.createMany({ data: names.map((name) => ({ name })), skipDuplicates: true });
  const teams = await tx.team.findMany({ where: { name: { in: names } } });
  await tx.membership.deleteMany({ where: { personId } });
  await tx.membership.createMany({ data: teams.map(({ id }) => ({ personId, teamId: id })) });
  return teams.map(({ id }) => id);
}

export async function addPerson(actor: Manager, input: PersonInput): Promise<void> {
  requireRole(actor, "admin");
  const { email, name = email, roles, teams = [], password } = parse(personInput, input);
  const passwordHash = password && (await hashPassword(password));
  await audited(actor, async (tx, record) => {
    const [person] = await tx.person.createManyAndReturn({
      data: { email, name, roles, passwordHash },
      skipDuplicates: true,
    });
    if (!person) {
      const advice = "Change it with `countersign user update`.";
      throw new Fault("conflict", `${email} already has an account. ${advice}`);
    }
    const teamIds = await setTeams(tx, person.id, teams);
    await record("person.added", { personId: person.id, roles, teamIds });
  });
}

/** Replaces whichever of the name, roles, teams and password are given. */
export async function updatePerson(actor: Manager, input: PersonInput): Promise<void> {
  requireRole(actor, "admin");
  const { email, name, roles, teams, password } = parse(
    personInput.partial({ roles: true }),
    input,
  );
  const passwordHash = password && (await hashPassword(password));
  await audited(actor, async (tx, record) => {
    const { id: personId, roles: rolesBefore, disabledAt } = await findPerson(tx, email);
    if (disabledAt)
      throw new Fault(
        "conflict",
        `${email} is disabled for good. Add a new account with another address.`,
      );
    await tx.person.update({ where: { id: personId }, data: { name, roles, passwordHash } });
    if (passwordHash) await signOutEverywhere(tx, personId);
    const teamIds = teams && (await setTeams(tx, personId, teams));
    const passwordSet = Boolean(passwordHash);
    await record("person.updated", { personId, rolesBefore, roles, teamIds, passwordSet });
  });
}

/** Their sessions end, and their unused approvals no longer count. */
export async function disablePerson(actor: Manager, email: string): Promise<void> {
  requireRole(actor, "admin");
  await audited(actor, async (tx, record) => {
    const { id: personId, disabledAt } = await findPerson(tx, email);
    if (disabledAt) return;
    await tx.person.update({ where: { id: personId }, data: { disabledAt: new Date() } });
    await signOutEverywhere(tx, personId);
    await record("person.disabled", { personId });
  });
}

export async function signOutEverywhere(tx: Transaction, personId: string): Promise<void> {
  await tx.session.deleteMany({ where: { personId } });
  await tx.link.deleteMany({ where: { personId } });
}

export async function listPeople(
  actor: Manager,
): Promise<{ email: string; name: string; roles: Role[]; teams: string[]; disabled: boolean }[]> {
  requireRole(actor, "admin");
  const people = await runtime().db.person.findMany({
    include: { memberships: { include: { team: true } } },
    orderBy: { email: "asc" },
  });
  return people.map(({ email, name, roles, memberships, disabledAt }) => ({
    ...{ email, name, roles },
    teams: memberships.map(({ team }) => team.name),
    disabled: disabledAt !== null,
  }));
}
