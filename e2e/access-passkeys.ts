import { issue } from "@/lib/people/passkey-challenges";
import { addPasskey, listPasskeys } from "@/lib/people/passkeys";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { newAuthenticator } from "@/test/authenticator";

/** However long the rows before have taken. */
export async function withFreshSignIns() {
  await runtime().db.session.updateMany({ data: { provedAt: new Date() } });
  return {};
}

/** What this person's browser would send to add a passkey. */
export async function newPasskey(person: Viewer) {
  const held = (await listPasskeys(person)).map(({ id }) => id);
  const terms = { purpose: "create_passkey", personId: person.id, held } as const;
  const { ticket, challenge, rpId: id } = await issue(terms);
  const begun = { ticket, toCreate: { challenge, rp: { id } } };
  return { name: "Laptop", ...newAuthenticator().create(begun, { origin: runtime().config.url }) };
}

export async function passkeyOf(person: Viewer) {
  await addPasskey(person, await newPasskey(person));
  return (await listPasskeys(person))[0];
}
