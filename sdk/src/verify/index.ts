import { CountersignError } from "../error.js";
import type { ActionRequest } from "../protocol.js";
import { actionDigest } from "./action-digest.js";
import { signedClaims, type Claims } from "./claims.js";
import { ActionTokenError } from "./error.js";
import { firstUseAt } from "./first-use.js";
import { keySetOf } from "./key-set.js";

export { ActionTokenError, type ActionTokenCode } from "./error.js";

export interface VerifierOptions {
  /** Countersign's public address: its `COUNTERSIGN_URL`. */
  issuer: string;
  /** This destination's name: the `audience` of its action types. */
  audience: string;
  /** The agents that may act here, by name. Any owner can register another and approve for it. */
  agents: string[];
  /**
   * Notes an id until then, and in the same atomic step says whether it was new.
   * Default: Countersign notes it, for every process of this destination.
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

/** How far the issuer's clock may be ahead of this one, or a store's of either. */
const skewMilliseconds = 60_000;

export function actionVerifier(options: VerifierOptions): Verify {
  const { audience, agents, firstUse } = options;
  if (!URL.canParse(options.issuer) || !audience || !Array.isArray(agents) || !agents.length) {
    throw new CountersignError(
      "bad_setting",
      "Give actionVerifier an `issuer`, which is Countersign's address, an `audience`, and `agents`, a list of the names that may act here.",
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
    const first: unknown = firstUse
      ? await firstUse(claims.jti, new Date(claims.exp * 1000 + skewMilliseconds))
      : await firstUseAt(issuer, token);
    // A store's raw reply may be truthy whatever it says.
    if (first !== true) {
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
  if (agents.includes(sub)) return undefined;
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
