import { hash } from "node:crypto";
import type { Action } from "@/lib/gate/action";
import { canonical } from "@/lib/gate/json";
import { offeredAction } from "@/lib/gate/offer";
import { secretsIn } from "@/lib/gate/secrets";
import type { Snapshot } from "@/lib/gate/snapshot";
import { signJwt } from "@/lib/platform/signing-keys";

export const actionTokenType = "action+jwt";
export const actionTokenSeconds = 60;

/** A token travels in a header, of which many servers take 8 KB. */
const mostBytesSpelledOut = 2048;

export type Redeemed = Pick<Snapshot, "proposal" | "content" | "agent" | "actionType">;

export function boundDigestOf({ type, environment, target, params }: Action): string {
  return hash("sha256", canonical({ type, environment, target, params }), "base64url");
}

/** The digest binds the whole action. Its parts are spelled out too, unless long or secret. */
function detailsOf(s: Redeemed): object {
  const action = s.content.executed?.action ?? offeredAction(s);
  const { type, environment, target, params, onBehalfOf } = action;
  const isShort = (part: object): boolean =>
    Buffer.byteLength(JSON.stringify(part)) <= mostBytesSpelledOut;
  const isOpen = secretsIn(s.actionType, { params }).length === 0;
  const spelledOut = [...(isOpen ? [{ target, params }] : []), { target }].find(isShort);
  return { type, environment, ...spelledOut, onBehalfOf, digest: boundDigestOf(action) };
}

/** Its id and times are the execution's, so asking again extends nothing. */
export function actionToken(s: Redeemed, audience: string): Promise<string> {
  const { id, mode, redeemedAt, connectorId } = s.proposal;
  if (!redeemedAt || mode !== "live" || connectorId) {
    throw new Error("Only an agent's live execution has an action token.");
  }
  const iat = Math.floor(redeemedAt.getTime() / 1000);
  return signJwt(
    {
      ...{ aud: audience, sub: s.agent.name, jti: id, iat, exp: iat + actionTokenSeconds },
      authorization_details: [detailsOf(s)],
    },
    actionTokenType,
  );
}

/** For the caller that holds the execution's `attempt`, and no other. */
export async function tokenIfDue(s: Redeemed): Promise<string | undefined> {
  const { audience } = s.actionType;
  return audience && s.proposal.mode === "live" ? actionToken(s, audience) : undefined;
}
