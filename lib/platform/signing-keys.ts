import { createPrivateKey, generateKeyPairSync, randomBytes, type KeyObject } from "node:crypto";
import { SignJWT, type JSONWebKeySet, type JWK, type JWTPayload } from "jose";
import {
  audited,
  databaseTime,
  system,
  type Actor,
  type Recorder,
  type Transaction,
} from "./audit";
import { Fault } from "./fault";
import type { SigningKey } from "./generated/client";
import { runtime } from "./runtime";
import { seal, unseal } from "./secrets";

export const keySetPath = "/.well-known/jwks.json";

const alg = "ES256";
const purpose = "signing key";
/** A key is published this long before it signs, and after. Common clients cache for ten minutes. */
const overlapMilliseconds = 15 * 60_000;

export interface PublishedKey extends SigningKey {
  state: "next" | "signing" | "retired";
}

/** Newest first. Never cached, so that a withdrawal holds on every node at once. */
async function published(db: Transaction): Promise<PublishedKey[]> {
  const keys = await db.signingKey.findMany({ orderBy: { signsFrom: "desc" } });
  const now = (await databaseTime(db)).getTime();
  return keys.flatMap((key, index): PublishedKey[] => {
    const replacedAt = keys[index - 1]?.signsFrom.getTime() ?? Infinity;
    if (key.signsFrom.getTime() > now) return [{ ...key, state: "next" }];
    if (replacedAt > now) return [{ ...key, state: "signing" }];
    return replacedAt + overlapMilliseconds > now ? [{ ...key, state: "retired" }] : [];
  });
}

async function addKey(tx: Transaction, record: Recorder, delay: number): Promise<void> {
  const pair = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const { kty, crv, x, y } = pair.publicKey.export({ format: "jwk" });
  const publicKey = { kty, crv, x, y };
  const id = randomBytes(8).toString("hex");
  const pem = pair.privateKey.export({ format: "pem", type: "pkcs8" }).toString();
  const signsFrom = new Date((await databaseTime(tx)).getTime() + delay);
  await tx.signingKey.create({
    data: { id, publicKey, privateKey: seal(purpose, pem), signsFrom },
  });
  await record("signing_key.added", { id, signsFrom: signsFrom.toISOString() });
}

const signerAmong = (keys: PublishedKey[]): PublishedKey | undefined =>
  keys.find(({ state }) => state === "signing");

/** Changes take turns, and each starts with a key that signs and with none that is out of use. */
function changeKeys(
  actor: Actor,
  change?: (tx: Transaction, record: Recorder, keys: PublishedKey[]) => Promise<void>,
): Promise<PublishedKey[]> {
  return audited(actor, async (tx, record) => {
    await tx.$executeRaw`LOCK TABLE signing_keys IN EXCLUSIVE MODE`;
    if (!signerAmong(await published(tx))) await addKey(tx, record, 0);
    const keys = await published(tx);
    await tx.signingKey.deleteMany({ where: { id: { notIn: keys.map(({ id }) => id) } } });
    await change?.(tx, record, keys);
    return published(tx);
  });
}

/** The first key is made when it is first needed. */
export async function signingKeys(): Promise<PublishedKey[]> {
  const keys = await published(runtime().db);
  return signerAmong(keys) ? keys : changeKeys(system);
}

export async function publicKeys(): Promise<JSONWebKeySet> {
  const keys = await signingKeys();
  return { keys: keys.map((key) => ({ ...(key.publicKey as JWK), kid: key.id, alg, use: "sig" })) };
}

/** Publishes the next key, unless one is waiting. It signs once every cached key set has it. */
export function rotateSigningKey(actor: Actor): Promise<PublishedKey[]> {
  return changeKeys(actor, async (tx, record, keys) => {
    if (!keys.some(({ state }) => state === "next")) await addKey(tx, record, overlapMilliseconds);
  });
}

/** Stops publishing a key. If it was signing, a new one takes over at once. */
export function withdrawSigningKey(actor: Actor, id: string): Promise<PublishedKey[]> {
  return changeKeys(actor, async (tx, record, keys) => {
    const key = keys.find((one) => one.id === id);
    if (!key) {
      throw new Fault(
        "not_found",
        `No published key is ${id}. See \`countersign signing-key list\`.`,
      );
    }
    await tx.signingKey.delete({ where: { id } });
    await record("signing_key.withdrawn", { id });
    if (key.state === "signing") await addKey(tx, record, 0);
  });
}

let opened: { id: string; key: KeyObject } | undefined;

function privateKeyOf({ id, privateKey }: SigningKey): KeyObject {
  try {
    if (opened?.id !== id) opened = { id, key: createPrivateKey(unseal(purpose, privateKey)) };
    return opened.key;
  } catch {
    throw new Fault(
      "unavailable",
      `The signing key cannot be read, because COUNTERSIGN_SECRET has changed. Restore that secret, or run \`countersign signing-key withdraw ${id}\`.`,
    );
  }
}

/** Signs the claims, with this installation as their `iss`. `typ` tells kinds of token apart. */
export async function signJwt(claims: JWTPayload, typ: string): Promise<string> {
  const key = signerAmong(await signingKeys());
  if (!key) throw new Error("No key signs, although one was just made.");
  return new SignJWT({ iss: runtime().config.url, ...claims })
    .setProtectedHeader({ alg, typ, kid: key.id })
    .sign(privateKeyOf(key));
}
