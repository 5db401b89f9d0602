import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Action } from "@/lib/gate/action";
import { minute } from "@/lib/gate/clocks";
import { idempotencyKeyOf } from "@/lib/gate/connector";
import { offeredAction } from "@/lib/gate/offer";
import { isGranted, isWaiting } from "@/lib/gate/proposal";
import { redeem, whyNotYet } from "@/lib/gate/redeem";
import type { Snapshot } from "@/lib/gate/snapshot";
import { refuse, type Refusal, type Verdict } from "@/lib/gate/verdict";
import type { AgentActor } from "@/lib/platform/audit";
import { Fault, isFault } from "@/lib/platform/fault";
import { actionToken, actionTokenSeconds } from "@/lib/proposals/action-token";
import { changeProposal } from "@/lib/proposals/change";
import { jsonObject } from "../api/requests";
import { audienceOf, requireOwnAudience } from "./audience";
import { readDetails, writeDetails } from "./details";
import { jsonParameter, parameter, type Form } from "./form";
import { idToken } from "./id-token";
import { intervalSeconds, isTooSoon } from "./pace";
import { openTicket } from "./ticket";

export const grantType = "urn:openid:params:grant-type:ciba";

/** The token's minute, a slow destination, and time to report, for a client that does not renew. */
const leaseSeconds = 5 * minute;

const errorByRefusal = new Map<string, string>(
  Object.entries<Refusal["code"][]>({
    authorization_pending: [
      "too_early",
      "agent_paused",
      "effect_in_progress",
      "outcome_unresolved",
    ],
    access_denied: [
      "not_granted",
      "wrong_mode",
      "revoked",
      "authority_lost",
      "denied_by_rule",
      "stale",
      "facts_changed",
    ],
    expired_token: ["expired"],
    invalid_grant: ["already_redeemed"],
    invalid_request: ["facts_missing"],
    invalid_authorization_details: ["action_mismatch"],
  }).flatMap(([error, codes]) => codes.map((code) => [code, error] as const)),
);

/** What is answered without trying to redeem, which would put each refused poll on record. */
function beforeRedeeming(s: Snapshot): Verdict | undefined {
  const { status, mode, expiresAt } = s.proposal;
  if (!isWaiting(status)) return undefined;
  if (s.now >= expiresAt) {
    return refuse(
      "expired",
      "The grant was not collected before this request expired, so no token was issued. Make a new request.",
    );
  }
  if (!isGranted(status)) return refuse("too_early", "Nobody has decided yet. Keep polling.");
  if (mode !== "live") {
    return refuse(
      "wrong_mode",
      `Only a live grant gives a token. ${s.content.feedback?.message ?? ""}`,
    );
  }
  const refusal = whyNotYet(s);
  return refusal && { refusal };
}

async function inStandardWords(thrown: unknown, proposalId: string): Promise<unknown> {
  const error = isFault(thrown) && errorByRefusal.get(thrown.code);
  if (!error) return thrown;
  if (error !== "authorization_pending") return new Fault(error, thrown.message, thrown.extra);
  return (await isTooSoon(proposalId))
    ? new Fault("slow_down", `Wait ${intervalSeconds} seconds longer between polls.`)
    : new Fault(error, thrown.message);
}

/** A token request redeems. Each is another attempt, so the gate lets only one through. */
export async function poll(client: AgentActor, form: Form): Promise<object> {
  const required = (name: string): string => parameter(form, name, z.string("It is missing"));
  if (required("grant_type") !== grantType) {
    throw new Fault("unsupported_grant_type", `The only grant_type is ${grantType}.`);
  }
  const { proposalId, flat } = openTicket(client, required("auth_req_id"));
  const facts = jsonParameter(form, "facts", jsonObject.default({}));
  const presented = (s: Snapshot): Action =>
    form.has("authorization_details")
      ? readDetails(form, s.content.request.action.onBehalfOf).action
      : offeredAction(s);

  const redeemed = await changeProposal(client, proposalId, (s) => {
    requireOwnAudience(form, s.actionType);
    const request = { attempt: randomUUID(), action: presented(s), facts, leaseSeconds };
    return beforeRedeeming(s) ?? redeem(s, { ...request, mode: "live" });
  }).catch(async (thrown: unknown) => {
    throw await inStandardWords(thrown, proposalId);
  });
  return {
    access_token: await actionToken(redeemed, audienceOf(redeemed.actionType)),
    token_type: "Bearer",
    expires_in: actionTokenSeconds,
    scope: "openid",
    id_token: await idToken(redeemed),
    authorization_details: writeDetails({ action: presented(redeemed), flat }),
    execution_id: proposalId,
    idempotency_key: idempotencyKeyOf(proposalId),
  };
}
