import { secondsIn } from "@/lib/gate/clocks";
import { callFor, idempotencyKeyOf, requestScopeOf, type Connector } from "@/lib/gate/connector";
import { resend, whyNotResend } from "@/lib/gate/resend";
import type { Snapshot } from "@/lib/gate/snapshot";
import { system } from "@/lib/platform/audit";
import { Fault, isFault } from "@/lib/platform/fault";
import { changeProposal } from "@/lib/proposals/change";
import { describeAnswer, isOk, prepare } from "./exchange";
import { leaseOf, record } from "./execute";
import { readFacts } from "./facts";
import { reportOf, reportOfLookup } from "./outcome";

/** Each way either settles the outcome, or says why it could not. */
type Way = (s: Snapshot, connector: Connector) => Promise<string | undefined>;

const lookUp: Way = async (s, connector) => {
  if (!connector.lookup || s.proposal.mode !== "live")
    return "The connector has no look-up for it.";
  const answer = await (await prepare(connector, connector.lookup, requestScopeOf(s)))();
  const found = reportOfLookup(connector, answer, idempotencyKeyOf(s.proposal.id));
  if (found) {
    await record(s, found, "looked_up");
    return undefined;
  }
  return isOk(answer) || answer.status === 404
    ? "The look-up found nothing under its key."
    : `The look-up failed. ${describeAnswer(connector, answer)}`;
};

const sendAgain: Way = async (s, connector) => {
  const [call, keptSeconds] = [
    callFor(connector, s.proposal.mode),
    secondsIn(connector.idempotency.keptFor),
  ];
  const terms = {
    by: "connector",
    keptSeconds: keptSeconds ?? 0,
    leaseSeconds: leaseOf(connector),
  } as const;
  const why = keptSeconds
    ? whyNotResend(s, terms)
    : "the connector does not say that the destination keeps keys";
  if (why || !call) return `It is not sent again, because ${why ?? "there was nothing to send"}.`;
  const scope = requestScopeOf(s);
  const isConditional = connector.version && call === connector.run;
  const facts = isConditional ? undefined : await readFacts(connector, scope);
  const send = await prepare(connector, call, scope);
  await changeProposal(system, s.proposal.id, (now) => resend(now, { ...terms, facts }));
  const answer = await send();
  const outcome = reportOf(connector, answer);
  await record(s, outcome.status === "succeeded" ? outcome : { status: "unknown" });
  return outcome.status === "succeeded"
    ? undefined
    : `It was sent again, which proved nothing. ${describeAnswer(connector, answer)}`;
};

/** Settles an unknown outcome by the look-up, or else by sending the same bytes again. */
export async function reconcile(s: Snapshot, connector: Connector): Promise<void> {
  const reasons: string[] = [];
  for (const way of [lookUp, sendAgain]) {
    const reason = await way(s, connector).catch((error: unknown) => {
      if (isFault(error)) return error.message;
      throw error;
    });
    if (reason === undefined) return;
    reasons.push(reason);
  }
  throw new Fault("outcome_unresolved", reasons.join(" "));
}
