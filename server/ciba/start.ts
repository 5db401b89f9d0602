import { randomUUID } from "node:crypto";
import { z } from "zod";
import { definitionOf, latestVersion } from "@/lib/action-types/versions";
import { modes } from "@/lib/gate/action";
import type { Submission } from "@/lib/gate/propose";
import type { AgentActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { agentView } from "@/lib/proposals/agent-view";
import { propose } from "@/lib/proposals/propose";
import { jsonObject } from "../api/requests";
import { requireOwnAudience } from "./audience";
import { readDetails } from "./details";
import { jsonParameter, parameter, type Form } from "./form";
import { intervalSeconds } from "./pace";
import { sealTicket } from "./ticket";

const words = z.string("It is missing").transform((text) => text.split(" "));
const scope = words.refine((all) => all.includes("openid"), "Include openid");
const offeredModes = words.pipe(z.array(z.enum(modes)).max(modes.length)).default(["live"]);
const loginHint = z
  .string("Name the person acted for, by their email if they have an account")
  .max(2000);
const bindingMessage = z.string().max(2000, "Use up to 2,000 characters").optional();
const requestedExpiry = z
  .string()
  .regex(/^[1-9]\d*$/, "Give a whole number of seconds, above zero")
  .transform(Number)
  .optional();

const unsupported = ["request", "login_hint_token", "id_token_hint"];

/** Otherwise the connector would run the action, and the client be told that it was refused. */
function refuseConnector(_: unknown, { action }: Submission): never {
  throw new Fault(
    "invalid_authorization_details",
    `Countersign runs ${action.type} itself, through a connector, so there is no token. Propose it through the API, and await the result.`,
  );
}

/** An authentication request makes a proposal. */
export async function start(client: AgentActor, form: Form): Promise<object> {
  const refused = unsupported.find((name) => form.has(name));
  if (refused) {
    throw new Fault(
      "invalid_request",
      `${refused} is not supported. Send plain parameters, with login_hint as the only hint.`,
    );
  }
  parameter(form, "scope", scope, form.has("scope") ? "invalid_scope" : "invalid_request");
  const { action, flat } = readDetails(form, parameter(form, "login_hint", loginHint));
  const note = parameter(form, "binding_message", bindingMessage, "invalid_binding_message");
  const stored = await latestVersion(action.type);
  requireOwnAudience(form, stored ? definitionOf(stored) : { type: action.type });
  const submission: Submission = {
    // Each request has a proposal of its own. Of two that shared one, only one could get a token.
    key: randomUUID(),
    action,
    facts: jsonParameter(form, "facts", jsonObject.default({})),
    modes: parameter(form, "modes", offeredModes),
    claims: note ? { note } : undefined,
    expiresInSeconds: parameter(form, "requested_expiry", requestedExpiry),
  };
  const proposed = await propose(client, submission, refuseConnector);
  const { id, status, createdAt, expiresAt } = proposed.proposal;
  const { feedback } = proposed.content;
  if (status === "denied" && feedback) {
    throw new Fault("denied", feedback.message, { proposal: agentView(proposed) });
  }
  return {
    auth_req_id: sealTicket(client, { proposalId: id, flat }),
    expires_in: (expiresAt.getTime() - createdAt.getTime()) / 1000,
    interval: intervalSeconds,
    proposal_id: id,
  };
}
