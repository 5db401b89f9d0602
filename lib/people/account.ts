import { z } from "zod";
import { audited } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { hashToken } from "@/lib/platform/tokens";
import { displayName } from "./manage-people";
import { requirePasswords } from "./password-switch";
import { hashPassword, longestPassword, newPassword, passwordMatches } from "./passwords";
import { countAttempt, forgetAttempts } from "./sessions";
import type { Viewer } from "./standing";

export const nameInput = z.object({ name: displayName });

export function rename(viewer: Viewer, { name }: z.output<typeof nameInput>): Promise<void> {
  return audited(viewer, async (tx, record) => {
    await tx.person.update({ where: { id: viewer.id }, data: { name } });
    await record("person.renamed", { personId: viewer.id });
  });
}

export const passwordInput = z.object({
  present: z.string().max(longestPassword),
  password: newPassword,
});

const wrongPassword = (): Fault =>
  new Fault(
    "unauthorized",
    "That is not your present password. Try again, or ask an admin for a reset link.",
  );

/** Ends every session but the one that `token` names, and every unused link. */
export async function changePassword(
  viewer: Viewer,
  token: string,
  { present, password }: z.output<typeof passwordInput>,
): Promise<void> {
  const { id: personId, email } = viewer;
  await requirePasswords();
  await countAttempt(email);
  const stored = await runtime().db.person.findUniqueOrThrow({ where: { id: personId } });
  if (!(await passwordMatches(stored.passwordHash, present))) throw wrongPassword();
  const passwordHash = await hashPassword(password);
  await audited(viewer, async (tx, record) => {
    // A reset that came between must not be undone by whoever knew the password before it.
    const { count } = await tx.person.updateMany({
      where: { id: personId, passwordHash: stored.passwordHash },
      data: { passwordHash },
    });
    if (count === 0) throw wrongPassword();
    await tx.session.deleteMany({ where: { personId, tokenHash: { not: hashToken(token) } } });
    await tx.link.deleteMany({ where: { personId } });
    await record("person.password_changed", { personId });
  });
  await forgetAttempts(email);
}

export interface SessionSummary {
  id: string;
  browser: string;
  begunAt: string;
  isThisOne: boolean;
}

/** The one that `token` names, and then the others, newest first. */
export async function listSessions(viewer: Viewer, token: string): Promise<SessionSummary[]> {
  const sessions = await runtime().db.session.findMany({
    where: { personId: viewer.id, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: "desc" },
  });
  return sessions
    .map(({ id, browser, createdAt, tokenHash }) => ({
      ...{ id, browser, begunAt: createdAt.toISOString() },
      isThisOne: tokenHash === hashToken(token),
    }))
    .sort((a, b) => Number(b.isThisOne) - Number(a.isThisOne));
}

/** Ends the viewer's session with this id or, with none, all but the one that `token` names. */
export function endOtherSessions(viewer: Viewer, token: string, id?: string): Promise<void> {
  return audited(viewer, async (tx, record) => {
    const { count } = await tx.session.deleteMany({
      where: { id, personId: viewer.id, tokenHash: { not: hashToken(token) } },
    });
    if (count > 0) await record("person.sessions_ended", { personId: viewer.id, count });
  });
}
