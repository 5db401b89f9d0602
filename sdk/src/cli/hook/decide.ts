import { messageOf } from "../../error.js";
import type { JsonObject } from "../../json.js";
import { messageWithReply, type Outcome } from "../../outcome.js";
import { failed, handOver } from "../../tool-report.js";
import { allow, deny, type Answer } from "./answer.js";
import { clientOf } from "./client.js";
import type { HookEvent } from "./event.js";
import type { Write } from "./files.js";
import { claim, keep, requireClaimable } from "./ledger.js";
import type { Options } from "./options.js";
import { placesOf } from "./places.js";
import { reportLeftovers } from "./report.js";
import { gatedCallOf } from "./tools.js";

/** Holds a tool call until Countersign grants it, and hands the execution over to Claude Code. */
export async function decide(
  event: HookEvent,
  options: Options,
  signal: AbortSignal,
  onPending: (url: string) => void,
): Promise<Answer> {
  const waitUntil = Date.now() + options.waitSeconds * 1000;
  const call = gatedCallOf(event, placesOf(options));
  if (!call) return {};
  const countersign = clientOf(options);
  await reportLeftovers(countersign, event, options);

  let input: JsonObject = {};
  let write: Write | undefined;
  const guarded = countersign.guard(call.type, {
    target: call.target,
    facts: call.facts,
    leaseSeconds: call.leaseSeconds ?? 60,
    run(params, { facts }) {
      try {
        signal.throwIfAborted();
        input = call.inputOf(params, facts);
        write = call.writeOf?.(params, facts);
        claim(event);
        return handOver();
      } catch (error) {
        return failed(messageOf(error));
      }
    },
  });

  requireClaimable(event);
  // It has no key, because the call that takes up a pending proposal comes with another id.
  const outcome = await guarded(call.params, {
    signal,
    note: call.note,
    run: { id: event.session_id },
    waitSeconds: Math.max(waitUntil - Date.now(), 0) / 1000,
    onProposed: ({ status, url }) => status === "pending" && onPending(url),
  });

  if (outcome.status !== "executing" || !outcome.handedOver) return refusalOf(outcome);
  keep(event, { executionId: outcome.handedOver.id, onlyReads: call.onlyReads, write });
  const { message, edited, narrowed, proposal } = outcome;
  const changed = `${message} The tool got the reviewer's version, so read a changed file again.`;
  const news = edited || narrowed ? changed : proposal.feedback?.note && message;
  return allow(message, input, news);
}

function refusalOf(outcome: Outcome): Answer {
  const { status, proposal } = outcome;
  const message = messageWithReply(outcome);
  if (status === "succeeded" && proposal.executor) {
    return deny(`${message}\nThis tool call is stopped only so that it does not happen twice.`);
  }
  if (status !== "pending") return deny(message);
  return { ...deny(message), systemMessage: `Countersign is still waiting: ${proposal.url}` };
}
