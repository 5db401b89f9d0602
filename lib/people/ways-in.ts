import { runtime } from "@/lib/platform/runtime";

export interface WaysIn {
  /** Whether the installation takes passwords at all. */
  passwordsOn: boolean;
  hasPassword: boolean;
  /** They have signed in through today's provider. */
  hasIdentity: boolean;
}

/** How each of these people can sign in. */
export async function waysIn(ids: string[]): Promise<(id: string) => WaysIn> {
  const { db } = runtime();
  const [signOn, people] = await Promise.all([
    db.signOn.findFirst(),
    db.person.findMany({ where: { id: { in: ids } }, include: { identities: true } }),
  ]);
  const byId = new Map(people.map((person) => [person.id, person]));
  return (id) => ({
    passwordsOn: !signOn?.passwordsOff,
    hasPassword: Boolean(byId.get(id)?.passwordHash),
    hasIdentity: byId.get(id)?.identities.some(({ issuer }) => issuer === signOn?.issuer) ?? false,
  });
}
