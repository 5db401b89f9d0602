import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { hashToken } from "@/lib/platform/tokens";
import { administer } from "./administer";
import type { Manager, Viewer } from "./standing";

/** Within a transaction the answer holds until the commit, as switching off waits for it. */
export async function passwordsAreOn(db: Transaction = runtime().db): Promise<boolean> {
  const [row] = await db.$queryRaw<{ passwordsOff: boolean }[]>`
    SELECT "passwordsOff" FROM sign_on FOR SHARE`;
  return !row?.passwordsOff;
}

export async function requirePasswords(db?: Transaction): Promise<void> {
  if (await passwordsAreOn(db)) return;
  throw new Fault("forbidden", "Passwords are switched off. Use single sign-on.");
}

/** Whether the provider began this session, which shows that it works for that person. */
export async function cameThroughProvider(
  token: string,
  db: Transaction = runtime().db,
): Promise<boolean> {
  const where = { tokenHash: hashToken(token), issuer: { not: null } };
  return (await db.session.count({ where })) > 0;
}

/** Ends every session that a password began, and every link that would set one. */
export async function switchPasswordsOff(viewer: Viewer, token: string): Promise<void> {
  await administer(viewer, async (tx, record) => {
    if (!(await cameThroughProvider(token, tx))) {
      throw new Fault(
        "forbidden",
        "Sign in through the provider first, so that this cannot lock you out.",
      );
    }
    const { count } = await tx.signOn.updateMany({
      where: { passwordsOff: false },
      data: { passwordsOff: true },
    });
    if (count === 0) return;
    const ended = await tx.session.deleteMany({ where: { issuer: null } });
    await tx.link.deleteMany();
    await record("passwords.switched_off", { sessionsEnded: ended.count });
  });
}

export async function switchPasswordsOn(actor: Manager): Promise<void> {
  await administer(actor, async (tx, record) => {
    const { count } = await tx.signOn.updateMany({
      where: { passwordsOff: true },
      data: { passwordsOff: false },
    });
    if (count > 0) await record("passwords.switched_on", {});
  });
}
