import { z } from "zod";
import { roles } from "@/lib/gate/authority";
import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { seal, unseal } from "@/lib/platform/secrets";
import { administer } from "../administer";
import { displayName, teamName } from "../manage-people";
import { passwordsAreOn } from "../password-switch";
import { requireRole, type Manager } from "../standing";
import { discover, providerUrl } from "./discovery";

const purpose = "single sign-on client secret";

const line = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,500}$/u, "Use 1 to 500 characters on one line");

const mapping = z
  .object({ group: line, roles: z.array(z.enum(roles)), teams: z.array(teamName).max(100) })
  .refine(({ roles, teams }) => roles.length + teams.length > 0, {
    error: "Give each group a role or a team, or remove it",
  });

const providerSettings = z.object({
  issuer: providerUrl,
  clientId: line,
  label: displayName,
  scopes: line.refine((text) => text.split(" ").includes("openid"), "Include openid"),
  groupsClaim: line,
  mappings: z.array(mapping).max(200),
});

/** An empty secret keeps the stored one. */
export const providerInput = providerSettings.extend({ clientSecret: z.string().trim().max(2000) });

export type Mapping = z.output<typeof mapping>;
export type Provider = z.output<typeof providerSettings>;

export const redirectUrl = (): string => `${runtime().config.url}/api/auth/callback/sso`;

/** The provider, if one is set up, without its secret. */
export async function findProvider(db: Transaction = runtime().db): Promise<Provider | undefined> {
  const stored = await db.signOn.findFirst();
  return stored ? providerSettings.parse(stored) : undefined;
}

/** Read as one row, so that a secret never goes to an issuer that it was not typed for. */
export async function providerWithSecret(): Promise<Provider & { clientSecret: string }> {
  const stored = await runtime().db.signOn.findFirst();
  if (!stored) throw new Fault("not_found", "Single sign-on is not set up. Use a password.");
  return { ...providerSettings.parse(stored), clientSecret: unseal(purpose, stored.sealedSecret) };
}

export async function saveProvider(
  actor: Manager,
  { clientSecret, ...typed }: z.output<typeof providerInput>,
): Promise<void> {
  requireRole(actor, "admin");
  const after = { ...typed, issuer: (await discover(typed.issuer)).issuer };
  await administer(actor, async (tx, record) => {
    const before = await findProvider(tx);
    if (!clientSecret && before?.issuer !== after.issuer) {
      throw new Fault("invalid_input", "Type the client secret that this issuer gave you.");
    }
    if (before?.issuer !== after.issuer || before.clientId !== after.clientId) {
      await leaveProvider(tx);
    }
    if (clientSecret) {
      const row = { ...after, sealedSecret: seal(purpose, clientSecret) };
      await tx.signOn.upsert({ where: { id: true }, create: row, update: row });
    } else await tx.signOn.updateMany({ data: after });
    // Routes can then name a team before its first member has signed in.
    const teams = after.mappings.flatMap(({ teams }) => teams.map((name) => ({ name })));
    await tx.team.createMany({ data: teams, skipDuplicates: true });
    await record("sign_on.saved", {
      ...{ before: before ?? null, after },
      secretSet: Boolean(clientSecret),
    });
  });
}

export async function removeProvider(actor: Manager): Promise<void> {
  await administer(actor, async (tx, record) => {
    const before = await findProvider(tx);
    if (!before) return;
    await leaveProvider(tx);
    await tx.signOn.deleteMany();
    await record("sign_on.removed", { before });
  });
}

/** Ends the sessions that the present provider began, unless that could lock everyone out. */
async function leaveProvider(tx: Transaction): Promise<void> {
  if (!(await passwordsAreOn(tx))) {
    throw new Fault(
      "conflict",
      "This provider is the only way in. Switch passwords on before you change or remove it.",
    );
  }
  await tx.session.deleteMany({ where: { issuer: { not: null } } });
}
