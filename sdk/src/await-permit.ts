import { setTimeout as sleep } from "node:timers/promises";
import { retry, type Connection } from "./connection.js";
import { CountersignError } from "./error.js";
import { holdPermit } from "./hold-permit.js";
import type { Proposal, Status } from "./protocol.js";
import { createRedeemer, type Call, type Redeemer, type Standing } from "./redeemer.js";
import { isGranted } from "./terms.js";

const isUnused = (status: Status): boolean => status === "pending" || isGranted(status);
const isUnsettled = (status: Status): boolean => isUnused(status) || status === "executing";

/** Refusals that leave the grant usable, but that no amount of waiting cures for this call. */
const lastingRefusals: unknown[] = ["action_mismatch", "wrong_mode", "facts_missing"];

const firstPause = 100;
const longestPause = 1000;
/** Each refusal is an audit event, so a refused grant is tried less and less often. */
const longestPauseWhenRefused = 30_000;
/** Covers Countersign's first three tries at settling a connector's unknown outcome. */
const patienceWhenUnknown = 10_000;

/**
 * Proposes, and follows the proposal until this call may run it, or it ends, or the wait does.
 * If the call is cancelled meanwhile, withdraws it, unless another still waits for it.
 */
export async function awaitPermit(connection: Connection, call: Call): Promise<Standing> {
  const redeemer = createRedeemer(connection, call);
  const { proposal, permit } = await redeemer.propose();
  if (permit) return holdPermit(connection, call, { proposal, permit });
  if (proposal.executor) return awaitConnector(connection, call, redeemer, proposal);
  if (call.modes.length === 0 && isUnused(proposal.status)) {
    throw noConnector((await redeemer.withdraw(proposal)).proposal);
  }
  await call.onProposed?.(proposal);
  return followOrWithdraw(connection, call, redeemer, proposal);
}

/** A connector goes on without this call, so an error here does not mean that nothing runs. */
async function awaitConnector(
  connection: Connection,
  call: Call,
  redeemer: Redeemer,
  proposal: Proposal,
): Promise<Standing> {
  try {
    await call.onProposed?.(proposal);
  } catch (error) {
    await redeemer.withdraw(proposal).catch(() => undefined);
    throw error;
  }
  try {
    const standing = await followOrWithdraw(connection, call, redeemer, proposal);
    return { ...standing, awaited: !proposal.execution };
  } catch (error) {
    if (error instanceof CountersignError) return { proposal, cutOff: error };
    throw error;
  }
}

function noConnector(proposal: Proposal): CountersignError {
  const { type, environment } = proposal.action;
  return new CountersignError(
    "no_connector",
    `${type} has no connector in ${environment}, so the proposal was withdrawn. Check the type ` +
      "and the environment, or ask an admin to add one at /settings/connectors.",
    { proposal },
  );
}

async function followOrWithdraw(
  connection: Connection,
  call: Call,
  redeemer: Redeemer,
  proposal: Proposal,
): Promise<Standing> {
  try {
    if (!call.proposeOnly) connection.waiting.set(call, proposal.id);
    const standing = call.proposeOnly
      ? { proposal }
      : await follow(connection, call, redeemer, proposal);
    if (!call.signal?.aborted || !isUnsettled(standing.proposal.status)) return standing;
  } catch (error) {
    if (!call.signal?.aborted) throw error;
  } finally {
    connection.waiting.delete(call);
  }
  return redeemer.withdraw(proposal);
}

async function follow(
  connection: Connection,
  call: Call,
  redeemer: Redeemer,
  proposal: Proposal,
): Promise<Standing> {
  const { signal } = call;
  let { waitUntil } = call;
  let standing: Standing = { proposal };
  let pause = 0;
  let askedAt = 0;

  async function ask(): Promise<Standing> {
    const options = { signal, waitSeconds: (waitUntil - Date.now()) / 1000 };
    if (shouldRedeem(call, standing)) return redeemer.redeem(standing.proposal, options);
    const latest = await connection.api.proposal(proposal.id, options);
    const stillGranted = isGranted(latest.status);
    return { proposal: latest, refusal: stillGranted ? standing.refusal : undefined };
  }

  while (canGoOn(standing)) {
    const { status, grant, expiresAt, executor } = standing.proposal;
    if (status === "unknown") waitUntil = Math.min(waitUntil, Date.now() + patienceWhenUnknown);
    const untriedGrant = isGranted(status) && !standing.refusal && !executor;
    if (!untriedGrant) {
      if (Date.now() >= waitUntil) break;
      // Counted from the last request's start, so a long poll is followed by the next at once.
      const delay = Math.min(askedAt + pause, waitUntil, dueAt(call)) - Date.now();
      if (delay > 0) await sleep(delay, undefined, { signal });
    }

    askedAt = Date.now();
    const until = Math.min(waitUntil, Date.parse(grant?.expiresAt ?? expiresAt) || 0);
    standing = await retry(connection, ask, { until, signal });

    const longest = standing.refusal ? longestPauseWhenRefused : longestPause;
    const unchanged = standing.proposal.status === status;
    pause = Math.min(unchanged ? Math.max(pause * 2, firstPause) : firstPause, longest);
  }
  return standing;
}

function canGoOn({ proposal, permit, refusal }: Standing): boolean {
  if (proposal.executor && proposal.status === "unknown") return true;
  return !permit && isUnsettled(proposal.status) && !lastingRefusals.includes(refusal?.code);
}

function shouldRedeem(call: Call, { proposal, refusal }: Standing): boolean {
  if (proposal.executor) return false;
  // With no facts to read again, one request can both wait and redeem.
  if (proposal.status === "pending") return !call.readFacts;
  const knownTooEarly = refusal?.code === "too_early" && dueAt(call) !== Infinity;
  return isGranted(proposal.status) && !knownTooEarly;
}

/** The action's `notBefore`, while that is still ahead. */
function dueAt({ action }: Call): number {
  const time = Date.parse(action.notBefore ?? "");
  return time > Date.now() ? time : Infinity;
}
