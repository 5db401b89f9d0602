import { z } from "zod";
import { roles } from "@/lib/gate/authority";
import { day, later } from "@/lib/gate/clocks";
import { audited, operator, type Recorder, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, newToken } from "@/lib/platform/tokens";
import { displayName, emailAddress, findPerson, signOutEverywhere } from "./manage-people";
import { requirePasswords } from "./password-switch";
import { hashPassword, newPassword } from "./passwords";
import { forgetAttempts } from "./sessions";
import { findViewer, requireRole, type Manager } from "./standing";

async function createLink(
  tx: Transaction,
  personId: string | null,
  issuerId: string | null = null,
): Promise<string> {
  const { token, tokenHash } = newToken();
  await tx.link.create({
    data: { tokenHash, personId, issuerId, expiresAt: later(new Date(), day) },
  });
  return `${runtime().config.url}/welcome?token=${token}`;
}

export async function anyoneExists(): Promise<boolean> {
  return (await runtime().db.person.findFirst({ select: { id: true } })) !== null;
}

export async function firstAccountLink(): Promise<string | undefined> {
  return (await anyoneExists()) ? undefined : createLink(runtime().db, null);
}

export function passwordLink(actor: Manager, email: string): Promise<string> {
  requireRole(actor, "admin");
  return audited(actor, async (tx, record) => {
    await requirePasswords(tx);
    const { id: personId, disabledAt } = await findPerson(tx, email);
    if (disabledAt) throw new Fault("conflict", `${email} is disabled. Enable them first.`);
    await tx.link.deleteMany({ where: { personId } });
    await record("person.link_created", { personId });
    return createLink(tx, personId, actor.id);
  });
}

/** Whom a link is for: `email` is absent for the first account. Looking does not use it up. */
export async function inspectLink(
  token: string,
): Promise<{ personId?: string; email?: string; name?: string } | undefined> {
  const link = await runtime().db.link.findFirst({
    where: { tokenHash: hashToken(token), expiresAt: { gt: new Date() } },
    include: { person: true },
  });
  if (link?.issuerId && !(await findViewer({ id: link.issuerId, roles: { has: "admin" } })))
    return undefined;
  if (link?.person)
    return { personId: link.person.id, email: link.person.email, name: link.person.name };
  return link && !(await anyoneExists()) ? {} : undefined;
}

export const welcomeInput = z.object({
  token: z.string(),
  name: displayName,
  email: emailAddress,
  password: newPassword,
  /** For the first account: how long content is kept, unless that is until someone erases it. */
  keepDays: z.int().min(1).max(36_500).optional(),
});

const spent = (): Fault =>
  new Fault("expired", "This link has been used or has expired. Ask for a new one.");

/** Uses a link up, and returns the email of the account that now has this password. */
export async function followLink(input: z.output<typeof welcomeInput>): Promise<string> {
  const { token, name, password } = input;
  await requirePasswords();
  const target = await inspectLink(token);
  if (!target) throw spent();
  const email = target.email ?? input.email;
  const passwordHash = await hashPassword(password);
  await audited(
    target.personId ? { kind: "person", id: target.personId } : operator,
    async (tx, record) => {
      const { count } = await tx.link.deleteMany({ where: { tokenHash: hashToken(token) } });
      if (count === 0) throw spent();
      const { id: personId } = target.email
        ? await tx.person.update({ where: { email }, data: { name, passwordHash } })
        : await createFirstPerson(tx, { email, name, passwordHash });
      await signOutEverywhere(tx, personId);
      await record(target.email ? "person.password_set" : "person.first_added", { personId });
      if (!target.email && input.keepDays) await setFirstPeriod(tx, record, input.keepDays);
    },
  );
  await forgetAttempts(email);
  return email;
}

async function setFirstPeriod(tx: Transaction, record: Recorder, content: number): Promise<void> {
  const { type, ...before } = await tx.retention.findUniqueOrThrow({ where: { type: "*" } });
  await tx.retention.update({ where: { type }, data: { content } });
  await record("retention.set", { type, before, after: { ...before, content } });
}

async function createFirstPerson(
  tx: Transaction,
  details: { email: string; name: string; passwordHash: string },
): Promise<{ id: string }> {
  const data = { ...details, roles: [...roles] };
  // The insert locks the authority row, so of two racing first accounts the later sees both.
  const [person] = await tx.person.createManyAndReturn({ data, skipDuplicates: true });
  if (!person || (await tx.person.count()) > 1) throw spent();
  return person;
}
