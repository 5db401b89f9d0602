import type { PublicKeyCredentialCreationOptionsJSON } from "webauthn-server";
import { z } from "zod";
import { challengeOf, type Statement, type Terms } from "@/lib/gate/proof";
import { states, wrongStatement } from "@/lib/gate/step-up";
import {
  audited,
  databaseTime,
  takeTurn,
  type Recorder,
  type Transaction,
} from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { administer } from "./administer";
import { displayName, findPerson } from "./manage-people";
import {
  base64url,
  credentialInput,
  credentialsOf,
  issue,
  promptFor,
  signedInput,
  spend,
  statementIn,
  type Prompt,
} from "./passkey-challenges";
import { freshSignInOf } from "./sessions";
import type { Manager, Viewer } from "./standing";

const mostPasskeys = 20;
/** Ed25519, ES256 and RS256, by their COSE numbers. */
const algorithms = [-8, -7, -257];

export interface PasskeySummary extends Record<"id" | "name" | "addedAt", string> {
  usedAt?: string;
}

export async function listPasskeys(
  { id: personId }: Pick<Viewer, "id">,
  db: Transaction = runtime().db,
): Promise<PasskeySummary[]> {
  const passkeys = await db.passkey.findMany({ where: { personId }, orderBy: { id: "asc" } });
  return passkeys.map(({ id, name, createdAt, usedAt }) => ({
    ...{ id, name },
    addedAt: createdAt.toISOString(),
    usedAt: usedAt?.toISOString(),
  }));
}

/** Leave to add a passkey names those already held, so it lapses once one is added or removed. */
async function heldBy(viewer: Viewer, db?: Transaction): Promise<string[]> {
  return (await listPasskeys(viewer, db)).map(({ id }) => id);
}

async function requireStated(statement: Statement, terms: Terms, db?: Transaction): Promise<void> {
  if (!states(statement, terms, await databaseTime(db)))
    throw new Fault("forbidden", wrongStatement);
}

export const confirmedInput = z.object({ passkey: signedInput.optional() });

/** A session alone is not enough: the first passkey takes a fresh sign-in, and others a passkey. */
export async function beginPasskey(
  viewer: Viewer,
  token: string,
  { passkey }: z.output<typeof confirmedInput>,
): Promise<Prompt | { ticket: string; toCreate: PublicKeyCredentialCreationOptionsJSON }> {
  const { id: personId, email, name } = viewer;
  const held = await heldBy(viewer);
  if (held.length >= mostPasskeys)
    throw new Fault("conflict", `You have ${mostPasskeys} passkeys. Remove one first.`);
  if (held.length > 0) {
    const terms: Terms = { purpose: "add_passkey", personId, held };
    if (!passkey) return promptFor(terms);
    await requireStated((await spend(viewer, passkey)).statement, terms);
  } else if (!(await freshSignInOf(token))) {
    throw new Fault(
      "forbidden",
      "Your first passkey takes a sign-in from the last five minutes. Sign in again, then add it.",
    );
  }
  const { ticket, challenge, rpId } = await issue({ purpose: "create_passkey", personId, held });
  return {
    ticket,
    toCreate: {
      challenge,
      rp: { id: rpId, name: "Countersign" },
      user: { id: Buffer.from(personId).toString("base64url"), name: email, displayName: name },
      pubKeyCredParams: algorithms.map((alg) => ({ alg, type: "public-key" })),
      excludeCredentials: await credentialsOf(personId),
      authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
    },
  };
}

export const newPasskeyInput = z.object({
  name: displayName,
  ticket: base64url,
  created: credentialInput.extend({
    response: z.object({
      clientDataJSON: base64url,
      attestationObject: base64url,
      transports: z
        .array(z.string().regex(/^[\w-]{1,20}$/))
        .max(10)
        .optional(),
    }),
  }),
});

export async function addPasskey(
  viewer: Viewer,
  { name, ticket, created }: z.output<typeof newPasskeyInput>,
): Promise<void> {
  const { id: personId } = viewer;
  const statement = statementIn(ticket);
  const { verifyRegistrationResponse } = await import("webauthn-server");
  const checked = await verifyRegistrationResponse({
    response: created,
    expectedChallenge: challengeOf(statement),
    expectedOrigin: statement.origin,
    expectedRPID: new URL(statement.origin).hostname,
    requireUserVerification: true,
    supportedAlgorithmIDs: algorithms,
  }).catch(() => undefined);
  if (!checked?.verified) {
    throw new Fault(
      "invalid_input",
      "That passkey could not be verified. Use one that a PIN, fingerprint or face unlocks.",
    );
  }
  const { id: credentialId, counter, transports, ...key } = checked.registrationInfo.credential;
  const publicKey = Buffer.from(key.publicKey).toString("base64url");
  await audited(viewer, async (tx, record) => {
    await takeTurn(tx);
    const held = await heldBy(viewer, tx);
    await requireStated(statement, { purpose: "create_passkey", personId, held }, tx);
    const [added] = await tx.passkey.createManyAndReturn({
      data: { personId, name, credentialId, publicKey, counter, transports },
      skipDuplicates: true,
    });
    if (!added) throw new Fault("conflict", "That passkey is already in use here. Make another.");
    await record("passkey.added", { personId, passkeyId: added.id, publicKey });
  });
}

const notFound = (): Fault => new Fault("not_found", "You have no such passkey. Reload the page.");

export const passkeyNameInput = z.object({ id: z.uuid(), name: displayName });

export function renamePasskey(
  viewer: Viewer,
  { id, name }: z.output<typeof passkeyNameInput>,
): Promise<void> {
  const { id: personId } = viewer;
  return audited(viewer, async (tx, record) => {
    const { count } = await tx.passkey.updateMany({ where: { id, personId }, data: { name } });
    if (count === 0) throw notFound();
    await record("person.passkey_renamed", { personId, passkeyId: id });
  });
}

async function remove(
  tx: Transaction,
  record: Recorder,
  where: { personId: string; id?: string },
): Promise<number> {
  const passkeys = await tx.passkey.findMany({ where });
  await tx.passkey.deleteMany({ where });
  for (const { id: passkeyId, personId } of passkeys)
    await record("passkey.removed", { personId, passkeyId, lost: where.id === undefined });
  return passkeys.length;
}

export const removalInput = confirmedInput.extend({ id: z.uuid() });

/** Any of the person's passkeys can confirm it. Unused approvals made with this one are void. */
export async function removePasskey(
  viewer: Viewer,
  { id, passkey }: z.output<typeof removalInput>,
): Promise<Prompt | undefined> {
  const terms: Terms = { purpose: "remove_passkey", personId: viewer.id, passkeyId: id };
  if (!(await heldBy(viewer)).includes(id)) throw notFound();
  if (!passkey) return promptFor(terms);
  await requireStated((await spend(viewer, passkey)).statement, terms);
  await audited(viewer, async (tx, record) => {
    await takeTurn(tx);
    await remove(tx, record, { personId: viewer.id, id });
  });
  return undefined;
}

/** Removes all that a person has, and says how many that was. */
export async function removeLostPasskeys(actor: Manager, email: string): Promise<number> {
  let count = 0;
  await administer(actor, async (tx, record) => {
    const { id: personId } = await findPerson(tx, email);
    if (personId === actor.id) {
      throw new Fault(
        "forbidden",
        "Removing your own passkeys takes one of them. If all are lost, ask another admin or the operator.",
      );
    }
    count = await remove(tx, record, { personId });
  });
  return count;
}
