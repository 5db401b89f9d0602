import { hash } from "node:crypto";
import type { AuthenticationResponseJSON } from "webauthn-server";
import { canonical } from "./json";

/** What a person puts their passkey to. `purpose` keeps one kind from passing as another. */
export type Terms = { personId: string } & (
  | {
      purpose: "decide";
      proposalId: string;
      /** Of the offer that they saw, and of the offer that their decision leaves. */
      digest: string;
      resultingDigest: string;
      kind: string;
      grantSeconds: number;
    }
  | { purpose: "add_passkey"; held: string[] }
  | { purpose: "create_passkey"; held: string[] }
  | { purpose: "remove_passkey"; passkeyId: string }
);

export interface Statement {
  terms: Terms;
  origin: string;
  /** By the database's clock. */
  issuedAt: string;
  nonce: string;
}

export interface PasskeyProof {
  kind: "passkey";
  passkeyId: string;
  statement: Statement;
  assertion: AuthenticationResponseJSON;
  /** A COSE key, in base64url. */
  publicKey: string;
}

export type Proof = PasskeyProof | { kind: "sign_in"; at: string };

export function challengeOf(statement: Statement): string {
  return hash("sha256", canonical(statement), "base64url");
}

/** The authenticator's counter, if the key signed this statement after verifying its user. */
export async function counterIfSigned({
  statement,
  assertion,
  publicKey,
}: PasskeyProof): Promise<number | undefined> {
  // It is slow to load, and most commands never need it.
  const { verifyAuthenticationResponse } = await import("webauthn-server");
  try {
    const { verified, authenticationInfo } = await verifyAuthenticationResponse({
      response: assertion,
      expectedChallenge: challengeOf(statement),
      expectedOrigin: statement.origin,
      expectedRPID: new URL(statement.origin).hostname,
      requireUserVerification: true,
      credential: {
        id: assertion.id,
        publicKey: new Uint8Array(Buffer.from(publicKey, "base64url")),
        counter: 0,
      },
    });
    return verified ? authenticationInfo.newCounter : undefined;
  } catch {
    return undefined; // The library throws for most ways of being wrong.
  }
}

/**
 * Whether the passkey in a stored decision signed that decision. It needs no database and no clock.
 * Whose key it is, the `passkey.added` event with that `publicKey` says.
 */
export async function verifyDecisionProof(
  decision: Record<"proposalId" | "personId" | "kind", string>,
  { digest, proof }: { digest: string; proof?: Proof },
): Promise<boolean> {
  if (proof?.kind !== "passkey") return false;
  const { terms } = proof.statement;
  return (
    terms.purpose === "decide" &&
    terms.digest === digest &&
    terms.proposalId === decision.proposalId &&
    terms.personId === decision.personId &&
    terms.kind === decision.kind &&
    (await counterIfSigned(proof)) !== undefined
  );
}
