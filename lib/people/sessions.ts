import { RateLimiterPostgres } from "rate-limiter-flexible";
import { day, hour, later, minute } from "@/lib/gate/clocks";
import { audited, databaseTime, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, newToken } from "@/lib/platform/tokens";
import { browserOf } from "./browser";
import { requirePasswords } from "./password-switch";
import { passwordMatches } from "./passwords";
import { findViewer, type Viewer } from "./standing";

export const sessionSeconds = 7 * day;
/** Shorter, because a removal at the provider is seen only at the next sign-in. */
const providerSessionSeconds = 12 * hour;

/** Counted per address and in the database, so it holds across nodes and behind any proxy. */
const throttle = (): RateLimiterPostgres =>
  new RateLimiterPostgres({
    storeClient: runtime().pool,
    storeType: "pool",
    tableName: "throttles",
    tableCreated: true,
    clearExpiredByTimeout: false,
    points: 10,
    duration: 5 * minute,
  });

/** Lets an address try again at once, as after its password has been set. */
export async function forgetAttempts(email: string): Promise<void> {
  await throttle().delete(hashToken(email));
}

/** Every guess at a password counts, wherever it is typed. */
export async function countAttempt(email: string): Promise<void> {
  await throttle()
    .consume(hashToken(email))
    .catch((refusal: unknown) => {
      if (refusal instanceof Error) throw refusal;
      throw new Fault("throttled", "Too many attempts. Wait five minutes, then try again.");
    });
}

const noMatch = (): Fault =>
  new Fault("unauthorized", "That email and password do not match an account.");

/** Someone who is signed in can sign in again only as themselves. */
export function requireSamePerson(present: Viewer | undefined, email: string): void {
  if (!present || present.email === email.trim().toLowerCase()) return;
  throw new Fault(
    "forbidden",
    `You are signed in as ${present.email}. Use that account, or sign out first.`,
  );
}

/** Returns the new session's token. */
export async function signInWithPassword(
  typedEmail: string,
  password: string,
  userAgent: string | null = null,
): Promise<string> {
  await requirePasswords();
  const email = typedEmail.trim().toLowerCase();
  await countAttempt(email);
  const person = await runtime().db.person.findFirst({ where: { email, disabledAt: null } });
  if (!(await passwordMatches(person?.passwordHash ?? null, password)) || !person) {
    throw noMatch();
  }
  await forgetAttempts(email);
  return startSession(person.id, userAgent, person.passwordHash);
}

/** The accounts that sign in with one click. There are none outside the demo. */
export async function demoAccounts(): Promise<Pick<Viewer, "id" | "email" | "name" | "roles">[]> {
  const { config, db } = runtime();
  if (!config.demo) return [];
  return db.person.findMany({
    where: { disabledAt: null },
    select: { id: true, email: true, name: true, roles: true },
    orderBy: { id: "asc" },
  });
}

export async function signInToDemo(
  email: string,
  userAgent: string | null = null,
): Promise<string> {
  const person = (await demoAccounts()).find((account) => account.email === email);
  if (!person) throw new Fault("unauthorized", "That is not a demo account. Use a password.");
  return startSession(person.id, userAgent);
}

function startSession(
  personId: string,
  userAgent: string | null,
  passwordHash: string | null = null,
): Promise<string> {
  return audited({ kind: "person", id: personId }, async (tx, record) => {
    await requirePasswords(tx);
    // Checking a password takes a while. A reset or a disabling either came first, or ends this session.
    const unchanged = await tx.$executeRaw`SELECT FROM people
      WHERE id = ${personId}::uuid AND "disabledAt" IS NULL
        AND (${passwordHash}::text IS NULL OR "passwordHash" = ${passwordHash}) FOR SHARE`;
    if (unchanged === 0) throw noMatch();
    const token = await openSession(tx, { personId, userAgent, provedAt: await databaseTime(tx) });
    await record("person.signed_in", { personId });
    return token;
  });
}

/** Returns its token. `issuer` is the provider that vouched for the person, if one did. */
export async function openSession(
  tx: Transaction,
  {
    userAgent,
    ...session
  }: { personId: string; userAgent: string | null; provedAt: Date | null; issuer?: string },
): Promise<string> {
  const { token, tokenHash } = newToken();
  const expiresAt = later(new Date(), session.issuer ? providerSessionSeconds : sessionSeconds);
  await tx.session.create({
    data: { ...session, tokenHash, expiresAt, browser: browserOf(userAgent) },
  });
  return token;
}

export function viewerOfSession(token: string): Promise<Viewer | undefined> {
  return findViewer({
    sessions: { some: { tokenHash: hashToken(token), expiresAt: { gt: new Date() } } },
  });
}

export const freshSeconds = 5 * minute;

/** When this session's person proved who they are, if that was within the last five minutes. */
export async function freshSignInOf(token: string): Promise<Date | undefined> {
  const provedAt = { gt: later(await databaseTime(), -freshSeconds) };
  const session = await runtime().db.session.findFirst({
    where: { tokenHash: hashToken(token), provedAt },
  });
  return session?.provedAt ?? undefined;
}

export async function endSession(token: string): Promise<void> {
  const viewer = await viewerOfSession(token);
  if (!viewer) return;
  await audited(viewer, async (tx, record) => {
    await tx.session.deleteMany({ where: { tokenHash: hashToken(token) } });
    await record("person.signed_out", { personId: viewer.id });
  });
}

export async function removeExpiredSignIns(): Promise<void> {
  const { db } = runtime();
  const expired = { where: { expiresAt: { lt: new Date() } } };
  await db.session.deleteMany(expired);
  await db.link.deleteMany(expired);
  await db.throttle.deleteMany({ where: { expire: { lt: Date.now() } } });
}
