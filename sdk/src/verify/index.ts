import { CountersignError } from "../error.js";
import type { ActionRequest } from "../protocol.js";
import { actionDigest } from "./action-digest.js";
import { signedClaims, type Claims } from "./claims.js";
import { ActionTokenError } from "./error.js";
import { keySetOf } from "./key-set.js";

export { ActionTokenError, type ActionTokenCode } from "./error.js";

export interface VerifierOptions {
  /** Countersign's public address: its `COUNTERSIGN_URL`. */
  issuer: string;
  /** This destination's name: the `audience` of its action types. */
  audience: string;
  /** The names of the agents that may act here. Default: any. */
  agents?: string[];
  /**
   * Notes an id until then, and in the same atomic step says whether it was new.
   * Default: this process's memory, which is not enough for several processes.
   */
  firstUse?: (id: string, until: Date) => boolean | Promise<boolean>;
}

/** The request in hand, as an action. `onBehalfOf` is checked only if it is given. */
export type RequestedAction = Omit<ActionRequest, "notBefore">;

export interface Verified {
  agent: string;
  /** Also the id of its proposal. */
  executionId: string;
  onBehalfOf?: string;
}

/** Uses the token up if it is good for exactly this action. Otherwise throws an `ActionTokenError`. */
export type Verify = (
  token: string | null | undefined,
  action: RequestedAction,
) => Promise<Verified>;

/** How far clocks may differ. It never lengthens a token's life. */
const skewMilliseconds = 60_000;

// One for the process, so that a verifier that is made for each request forgets nothing.
const used = new Map<string, Date>();

function firstUseHere(id: string, until: Date): boolean {
  for (const [earlier, end] of used) {
    if (end.getTime() > Date.now()) break;
    used.delete(earlier);
  }
  if (used.has(id)) return false;
  used.set(id, until);
  return true;
}

export function actionVerifier(options: VerifierOptions): Verify {
  const { audience, agents, firstUse = firstUseHere } = options;
  if (!URL.canParse(options.issuer) || !audience) {
    throw new CountersignError(
      "bad_setting",
      "Give actionVerifier an `issuer`, which is Countersign's address, and an `audience`.",
    );
  }
  const issuer = new URL(options.issuer).origin;
  const findKey = keySetOf(issuer);

  return async (token, action) => {
    if (!token) {
      const message =
        "This takes an action token. Redeem a grant at Countersign, and send its `token`.";
      throw new ActionTokenError("token_missing", message);
    }
    const claims = await signedClaims(token, findKey);
    const refusal =
      wrongParty(claims, { issuer, audience, agents }) ??
      outOfTime(claims) ??
      otherAction(claims, action);
    if (refusal) throw refusal;
    if (!(await firstUse(claims.jti, new Date(claims.exp * 1000 + skewMilliseconds)))) {
      const message = "This token has been used. Find out how its first request ended.";
      throw new ActionTokenError("token_used", message);
    }
    const [{ onBehalfOf }] = claims.authorization_details;
    return { agent: claims.sub, executionId: claims.jti, onBehalfOf };
  };
}

function wrongParty(
  { iss, aud, sub }: Claims,
  { issuer, audience, agents }: VerifierOptions,
): ActionTokenError | undefined {
  if (iss !== issuer) {
    const message = `This token is from ${iss}, not ${issuer}. Check the verifier's \`issuer\`.`;
    return new ActionTokenError("token_invalid", message);
  }
  if (aud !== audience) {
    const message = `This token is for ${aud}, not ${audience}. Check the action type's \`audience\`.`;
    return new ActionTokenError("wrong_audience", message);
  }
  if (!agents || agents.some((name) => name === sub)) return undefined;
  const message = `The agent ${sub} may not act here. Ask this destination's owner to add it.`;
  return new ActionTokenError("wrong_agent", message);
}

function outOfTime({ iat, exp }: Claims): ActionTokenError | undefined {
  if (iat * 1000 > Date.now() + skewMilliseconds) {
    const message =
      "This token is from the future. Set the destination's clock, and the database's.";
    return new ActionTokenError("token_invalid", message);
  }
  if (Date.now() < exp * 1000) return undefined;
  const message = "This token's 60 seconds have passed. Propose the action again.";
  return new ActionTokenError("token_expired", message);
}

function otherAction(claims: Claims, action: RequestedAction): ActionTokenError | undefined {
  const [granted] = claims.authorization_details;
  const { type, environment = "production", onBehalfOf = granted.onBehalfOf } = action;
  const checks: [part: string, same: boolean][] = [
    ["type", granted.type === type],
    ["environment", granted.environment === environment],
    ["onBehalfOf", granted.onBehalfOf === onBehalfOf],
    ["target or params", granted.digest === actionDigest({ ...action, environment })],
  ];
  const [part] = checks.find(([, same]) => !same) ?? [];
  if (!part) return undefined;
  const message = `This request is not the granted action: see its ${part}. Send exactly what was granted.`;
  return new ActionTokenError("action_mismatch", message);
}
