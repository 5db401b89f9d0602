import { roles, type Role } from "@/lib/gate/authority";
import { later, minute } from "@/lib/gate/clocks";
import {
  audited,
  databaseTime,
  recorderOf,
  system,
  type Recorder,
  type Transaction,
} from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Person } from "@/lib/platform/generated/client";
import { accessOf, administer } from "../administer";
import { findPerson, setTeams } from "../manage-people";
import { freshSeconds, openSession } from "../sessions";
import { activePeople, type Manager, type Viewer } from "../standing";
import type { Assertion } from "./claims";
import { findProvider, type Mapping } from "./provider";
import { refusal } from "./refusals";

export interface Visit {
  userAgent?: string | null;
  /** Who is signed in already, and so is signing in again. */
  present?: Viewer;
}

/** Gives no token to someone whose groups have left them no role. That loss is still recorded. */
export function admitIdentity(
  assertion: Assertion,
  { userAgent = null, present }: Visit,
): Promise<{ token?: string; accessChanged: boolean }> {
  const { issuer, email, groups, authTime } = assertion;
  return audited(system, async (tx, record) => {
    // Takes its turn among changes of people, without making every node reload its rules.
    await tx.$executeRaw`SELECT FROM authority FOR UPDATE`;
    const provider = await findProvider(tx);
    if (provider?.issuer !== issuer) throw refusal("failed");
    const held = provider.mappings.filter(({ group }) => groups.includes(group));
    const person = await personOf(tx, record, assertion, held, present);
    if (present && present.id !== person.id) throw refusal("someone_else");
    if (person.disabledAt) throw refusal("disabled");
    const now = await databaseTime(tx);
    const provedAt = believed(authTime, now);
    if (present && !(provedAt && provedAt > later(now, -freshSeconds))) throw refusal("not_fresh");

    const personId = person.id;
    const before = await accessOf(tx, personId);
    const regrouped = await followGroups(tx, person, provider.mappings, held);
    const after = await accessOf(tx, personId);
    if (regrouped) await record("person.groups_followed", { personId, issuer, before, after });
    const accessChanged = (await followEmail(tx, record, person, email)) || regrouped;
    if (after.roles.length === 0) {
      await tx.session.deleteMany({ where: { personId } });
      return { accessChanged };
    }
    const token = await openSession(tx, { personId, userAgent, provedAt, issuer });
    await recorderOf(tx, { kind: "person", id: personId })("person.signed_in", {
      personId,
      issuer,
    });
    return { token, accessChanged };
  });
}

/** Clocks differ a little. One that is further ahead would make an old sign-in look fresh. */
function believed(authTime: Date | undefined, now: Date): Date | null {
  if (!authTime || !(authTime < later(now, minute))) return null;
  return authTime < now ? authTime : now;
}

/** The person with this identity. An email finds them only the first time, and only if verified. */
async function personOf(
  tx: Transaction,
  record: Recorder,
  { issuer, subject, email, name }: Assertion,
  held: Mapping[],
  present?: Viewer,
): Promise<Person> {
  const known = await tx.person.findFirst({ where: { identities: { some: { issuer, subject } } } });
  if (known) return known;
  if (!email) throw refusal("unverified_email");
  if (present && present.email !== email) throw refusal("someone_else");
  let person = await tx.person.findUnique({ where: { email } });
  if (!person) {
    if (!held.some(({ roles }) => roles.length > 0)) throw refusal("no_role");
    person = await tx.person.create({ data: { email, name: name ?? email, roles: [] } });
    const after = await accessOf(tx, person.id);
    await record("person.added", { personId: person.id, before: null, after });
  } else if (name && person.name === email) {
    // Someone who was invited has had no chance to give their name.
    await tx.person.update({ where: { email }, data: { name } });
  }
  const { count } = await tx.identity.createMany({
    data: { issuer, subject, personId: person.id },
    skipDuplicates: true,
  });
  if (count === 0) throw refusal("linked_elsewhere");
  await record("person.identity_linked", { personId: person.id, issuer });
  return person;
}

/** Moves the account to a new verified email unless another has it, and says whether that was news. */
async function followEmail(
  tx: Transaction,
  record: Recorder,
  person: Person,
  said: string | undefined,
): Promise<boolean> {
  if (!said || said === person.email) return false;
  const taken = (await tx.person.count({ where: { email: said } })) > 0;
  if (taken && person.otherEmails.includes(said)) return false;
  const email = taken ? person.email : said;
  const known = new Set([...person.otherEmails, person.email, said]);
  const otherEmails = [...known].filter((one) => one !== email);
  await tx.person.update({ where: { id: person.id }, data: { email, otherEmails } });
  await record("person.email_followed", { personId: person.id, taken });
  return true;
}

/** Sets the roles and teams that any mapping mentions, and says whether that changed anything. */
async function followGroups(
  tx: Transaction,
  person: Person,
  mappings: Mapping[],
  held: Mapping[],
): Promise<boolean> {
  function follow<Name>(had: Name[], namesIn: (mapping: Mapping) => Name[]): Set<Name> {
    const mapped = mappings.flatMap(namesIn);
    return new Set([...had.filter((name) => !mapped.includes(name)), ...held.flatMap(namesIn)]);
  }
  const memberOf = await tx.team.findMany({
    where: { memberships: { some: { personId: person.id } } },
  });
  const hadTeams = memberOf.map(({ name }) => name);
  const dueTeams = follow(hadTeams, ({ teams }) => teams);
  const dueRoles = follow<Role>(person.roles, ({ roles }) => roles);
  const admins = await activePeople(["admin"], tx);
  if (admins.length === 1 && admins[0]?.id === person.id) dueRoles.add("admin");
  if (areSame(person.roles, dueRoles) && areSame(hadTeams, dueTeams)) return false;
  await tx.person.update({
    where: { id: person.id },
    data: { roles: roles.filter((role) => dueRoles.has(role)) },
  });
  await setTeams(tx, person.id, [...dueTeams]);
  return true;
}

const areSame = (had: string[], due: Set<string>): boolean =>
  had.length === due.size && had.every((name) => due.has(name));

/** The next identity that comes with their verified email then gets the account. */
export async function unlinkIdentity(actor: Manager, email: string): Promise<void> {
  await administer(actor, async (tx, record) => {
    const { id: personId } = await findPerson(tx, email);
    const { count } = await tx.identity.deleteMany({ where: { personId } });
    if (count === 0) throw new Fault("not_found", `${email} has not used single sign-on.`);
    await tx.session.deleteMany({ where: { personId, issuer: { not: null } } });
    await record("person.identity_unlinked", { personId });
  });
}
