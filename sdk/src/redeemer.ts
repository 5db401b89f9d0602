import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { WaitOptions } from "./api.js";
import { retry, type Connection } from "./connection.js";
import { CountersignError, hasCode } from "./error.js";
import type { JsonObject } from "./json.js";
import type { Action, Mode, Profile, Proposal, ProposalDetails, Redemption } from "./protocol.js";
import { recordOutcome } from "./record-outcome.js";
import { isGranted, redemptionIn, requireMatch, termsOf } from "./terms.js";

/** One call of a guarded tool. */
export interface Call {
  action: Action;
  details: ProposalDetails;
  /** Those that the tool has a handler for. With none, only a connector can run it. */
  modes: Mode[];
  readFacts?: () => Promise<JsonObject>;
  readProfile?: () => Profile | Promise<Profile>;
  leaseSeconds: number;
  /** The time at which to stop waiting. */
  waitUntil: number;
  proposeOnly?: boolean;
  signal?: AbortSignal;
  onProposed?: (proposal: Proposal) => unknown;
}

/** Where a call stands. Only a `permit` lets the tool run. */
export interface Standing {
  proposal: Proposal;
  refusal?: CountersignError;
  permit?: Permit;
  /** A connector had not begun on it when this call proposed. */
  awaited?: boolean;
  /** Why nothing more could be learnt of a proposal that a connector may have run. */
  cutOff?: CountersignError;
}

export interface Permit {
  redemption: Redemption;
  /** The facts that the server checked. */
  facts?: JsonObject;
  /** The server has been away since they were read. */
  late?: boolean;
}

export interface Redeemer {
  /** Reads the facts and proposes. If a rule allows the action live, that redeems it too. */
  propose: () => Promise<Standing>;
  /** Reads the facts and tries once. */
  redeem: (proposal: Proposal, options: WaitOptions) => Promise<Standing>;
  /** Makes sure that this call leaves behind no open execution, nor a grant that nobody awaits. */
  withdraw: (proposal: Proposal) => Promise<Standing>;
}

/** What is read anew for each try. */
interface Reading {
  facts?: JsonObject;
  profile?: Profile;
}

/** Holds one call's `attempt`, and remembers the tries that may have worked without an answer. */
export function createRedeemer(connection: Connection, call: Call): Redeemer {
  const { api } = connection;
  const { action, details, modes, leaseSeconds } = call;
  const request = { attempt: randomUUID(), leaseSeconds };
  let unanswered: { proposal: Proposal; reading: Reading }[] = [];

  async function read(): Promise<Reading> {
    const [own, facts] = await Promise.all([call.readProfile?.(), call.readFacts?.()]);
    call.signal?.throwIfAborted();
    return { facts, profile: own ? { ...connection.profile, ...own } : connection.profile };
  }

  async function present(
    proposal: Proposal,
    reading: Reading,
    options?: WaitOptions,
  ): Promise<Standing> {
    const terms = termsOf(proposal, action);
    if (terms.mode === "dry_run" && !call.modes.includes("dry_run")) throw noDryRun(proposal);
    try {
      const body = { ...request, ...terms, ...reading };
      const redemption = await api.redeem(proposal.id, body, options);
      requireMatch(redemption, terms);
      return { proposal, permit: { redemption, facts: reading.facts } };
    } catch (error) {
      if (!(error instanceof CountersignError && error.proposal)) throw error;
      const undecided = error.code === "not_granted" && error.proposal.status === "pending";
      // A request that waited for the decision presented the whole action, and less was granted.
      const grantedLess =
        isGranted(error.proposal.status) &&
        !isDeepStrictEqual(termsOf(error.proposal, action), terms);
      return { proposal: error.proposal, refusal: undecided || grantedLess ? undefined : error };
    }
  }

  async function propose(): Promise<Standing> {
    const reading = await read();
    const canRun = modes.length > 0;
    const body = { ...details, ...reading, action, modes: canRun ? modes : undefined };
    if (call.proposeOnly || !canRun)
      return { proposal: await retry(connection, () => api.propose(body)) };
    let tries = 0;
    // Only the first try may redeem: by the next, the facts are old. The signal interrupts none,
    // since withdrawing takes the id that is in the reply.
    const send = (): Promise<Proposal> =>
      api.propose(tries++ ? { ...body, retries: request.attempt } : { ...body, ...request });
    const proposal = await retry(connection, send);

    if (proposal.status !== "executing" || proposal.executor) return { proposal };
    if (tries > 1) {
      // The first try may have begun this execution, which only repeating the attempt can tell.
      const { permit, ...standing } = await retry(connection, () => present(proposal, reading));
      return { ...standing, permit: permit && { ...permit, late: true } };
    }
    if (proposal.execution?.attempt !== request.attempt) return { proposal };
    // Callers log and store proposals, and whoever has the attempt can take the execution.
    delete proposal.execution.attempt;
    const redemption = redemptionIn(proposal, action);
    delete proposal.execution.token;
    return { proposal, permit: { redemption, facts: reading.facts } };
  }

  async function redeem(proposal: Proposal, options: WaitOptions): Promise<Standing> {
    const reading = await read();
    unanswered.push({ proposal, reading });
    const standing = await present(proposal, reading, options);

    // A repeated attempt gets its execution back unchecked, so the facts must not have moved since.
    const moved = unanswered.some((earlier) => !isDeepStrictEqual(earlier.reading, reading));
    if (!standing.permit) unanswered = [];
    if (!moved) return standing;
    return release(connection, standing, "The facts changed while the server was away");
  }

  async function withdraw(proposal: Proposal): Promise<Standing> {
    // A try that is still under way could yet use the grant, and only withdrawing stops that.
    const isShared = [...connection.waiting.values()].includes(proposal.id);
    if (isShared && unanswered.length === 0) return { proposal };
    try {
      return { proposal: await retry(connection, () => api.withdraw(proposal.id)) };
    } catch (error) {
      if (!hasCode(error, "already_redeemed")) throw error;
    }
    // The execution may be this call's own, which only repeating the attempt can tell.
    const [tried] = unanswered;
    if (!tried) return { proposal: await retry(connection, () => api.proposal(proposal.id)) };
    const standing = await retry(connection, () => present(tried.proposal, tried.reading));
    return release(connection, standing, cancelled);
  }

  return { propose, redeem, withdraw };
}

export const cancelled = "The call was cancelled";

/** Closes an execution that will not run, so that it does not lapse into `unknown`. */
export async function release(
  connection: Connection,
  standing: Standing,
  why: string,
): Promise<Standing> {
  if (!standing.permit) return standing;
  const execution = await recordOutcome(connection, standing.permit.redemption.id, {
    status: "failed",
    result: { error: `${why}, so the tool did not run` },
  });
  return { proposal: { ...standing.proposal, status: execution.status, execution } };
}

/** The proposal came from another version of this tool, which had one. */
function noDryRun(proposal: Proposal): CountersignError {
  return new CountersignError(
    "unsupported_grant",
    `Proposal ${proposal.id} was granted as a dry run, and this tool has no dryRun handler, so ` +
      "nothing ran. Add one and repeat the call, or withdraw the proposal.",
    { proposal },
  );
}
