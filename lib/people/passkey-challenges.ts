import { randomUUID } from "node:crypto";
import { isIP } from "node:net";
import type { PublicKeyCredentialRequestOptionsJSON } from "webauthn-server";
import { z } from "zod";
import {
  challengeOf,
  counterIfSigned,
  type PasskeyProof,
  type Statement,
  type Terms,
} from "@/lib/gate/proof";
import { wrongStatement } from "@/lib/gate/step-up";
import { databaseTime, type PersonActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { seal, unseal } from "@/lib/platform/secrets";

const sealedAs = "passkey challenge";

export const base64url = z.base64url().max(20_000);

/** The part that the browser's answers to both kinds of prompt share. */
export const credentialInput = z.object({
  id: base64url,
  rawId: base64url,
  type: z.literal("public-key"),
  clientExtensionResults: z.object({ appid: z.boolean().optional() }),
});

export const signedInput = z.object({
  ticket: base64url,
  assertion: credentialInput.extend({
    response: z.object({
      clientDataJSON: base64url,
      authenticatorData: base64url,
      signature: base64url,
    }),
  }),
});

export type Signed = z.output<typeof signedInput>;

/** An answer that means: have a passkey sign this, then ask again. */
export interface Prompt {
  ticket: string;
  toSign: PublicKeyCredentialRequestOptionsJSON;
}

/** Why no browser would make or use a passkey for this installation, if none would. */
export function whyNoPasskeys(): string | undefined {
  const { hostname, protocol } = new URL(runtime().config.url);
  const advice = "Its operator can set COUNTERSIGN_URL to an https address with a host name.";
  if (isIP(hostname.replace(/^\[|\]$/g, "")))
    return `A passkey cannot belong to an IP address, and this Countersign is at ${hostname}. ${advice}`;
  return protocol === "https:" || /(^|\.)localhost$/.test(hostname)
    ? undefined
    : `Passkeys work only over https or on localhost, and this Countersign is on plain http. ${advice}`;
}

/** The statement travels sealed in its ticket, so any node can take the answer and none stores it. */
export async function issue(
  terms: Terms,
): Promise<Record<"ticket" | "challenge" | "rpId", string>> {
  const why = whyNoPasskeys();
  if (why) throw new Fault("unavailable", why);
  const { url: origin } = runtime().config;
  const issuedAt = (await databaseTime()).toISOString();
  const statement: Statement = { terms, origin, issuedAt, nonce: randomUUID() };
  return {
    ticket: seal(sealedAs, JSON.stringify(statement)),
    challenge: challengeOf(statement),
    rpId: new URL(origin).hostname,
  };
}

export function statementIn(ticket: string): Statement {
  try {
    return JSON.parse(unseal(sealedAs, ticket)) as Statement; // Only `issue` seals these.
  } catch {
    throw new Fault("forbidden", wrongStatement);
  }
}

export async function credentialsOf(
  personId: string,
): Promise<NonNullable<Prompt["toSign"]["allowCredentials"]>> {
  const passkeys = await runtime().db.passkey.findMany({ where: { personId } });
  return passkeys.map(({ credentialId: id, transports }) => ({
    id,
    transports,
    type: "public-key",
  }));
}

export async function promptFor(terms: Terms): Promise<Prompt> {
  const { ticket, ...challenge } = await issue(terms);
  const allowCredentials = await credentialsOf(terms.personId);
  return { ticket, toSign: { ...challenge, allowCredentials, userVerification: "required" } };
}

/** Checks that one of this person's passkeys signed, and spends that. The caller checks what it signed. */
export async function spend(
  { id: personId }: PersonActor,
  { ticket, assertion }: Signed,
): Promise<PasskeyProof> {
  const { db } = runtime();
  const statement = statementIn(ticket);
  const passkey = await db.passkey.findFirst({ where: { personId, credentialId: assertion.id } });
  if (!passkey) throw new Fault("forbidden", "That passkey is not one of yours. Try another.");
  const { id, publicKey } = passkey;
  const proof: PasskeyProof = { kind: "passkey", passkeyId: id, statement, assertion, publicKey };
  const counter = await counterIfSigned(proof);
  if (counter === undefined) {
    throw new Fault(
      "forbidden",
      "The passkey's answer could not be verified. Try again, and unlock it with its PIN, fingerprint or face.",
    );
  }
  // A use ends every challenge issued before it. A counter that goes back is the sign of a copy.
  const { count } = await db.passkey.updateMany({
    where: {
      id,
      counter: counter === 0 ? 0 : { lt: counter },
      OR: [{ usedAt: null }, { usedAt: { lt: statement.issuedAt } }],
    },
    data: { counter, usedAt: await databaseTime() },
  });
  if (count === 0) {
    throw new Fault(
      "forbidden",
      "That passkey has been used since this was asked. Confirm again. If this repeats, it may have been copied: have an admin remove it.",
    );
  }
  return proof;
}
