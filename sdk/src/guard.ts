import { awaitPermit } from "./await-permit.js";
import { retry, type Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import { execute } from "./execute.js";
import { exactObject, type JsonObject } from "./json.js";
import { outcomeOf, type Outcome } from "./outcome.js";
import type { Action, Proposal, ProposalDetails, Target } from "./protocol.js";
import { duration, leaseLength } from "./settings.js";
import type { ToolReport } from "./tool-report.js";

export interface Tool<Params, Result, Facts> {
  /** The thing that the action changes. */
  target?: (params: Params) => Target;
  /** The state that the decision rests on. Read when proposing, and again just before running. */
  facts?: (params: Params) => Facts | Promise<Facts>;
  /** Gets the granted params. If it throws, the outcome is `unknown`. */
  run: (
    params: Params,
    context: RunContext<Facts>,
  ) => Result | ToolReport | Promise<Result | ToolReport>;
  environment?: string;
  /** How long after this process dies its execution becomes `unknown`. Default: 60. */
  leaseSeconds?: number;
}

export interface RunContext<Facts> {
  /** The same for one execution and different for every other. Pass it to the destination. */
  idempotencyKey: string;
  /** The facts that were checked at redemption, for a conditional write. */
  facts: Facts;
  /** The caller's signal. Whether to stop halfway is up to the tool. */
  signal?: AbortSignal;
}

export interface CallOptions extends ProposalDetails {
  onBehalfOf?: string;
  notBefore?: string | Date;
  /** Aborting withdraws the proposal, unless the tool has begun to run. */
  signal?: AbortSignal;
  /** After this long the outcome is `pending`. Default: until the proposal ends. */
  waitSeconds?: number;
  /** Called once the server has the proposal. Its `url` is where a person decides. */
  onProposed?: (proposal: Proposal) => unknown;
}

export type GuardedTool<Params, Result> = (
  params: Params,
  options?: CallOptions,
) => Promise<Outcome<Result>>;

export function guard<Params, Result, Facts>(
  connection: Connection,
  type: string,
  tool: Tool<Params, Result, Facts>,
): GuardedTool<Params, Result> {
  const leaseSeconds = leaseLength(tool.leaseSeconds);
  const environment = tool.environment ?? connection.environment;

  return async (given, options = {}) => {
    const { signal, waitSeconds = Infinity, onProposed, onBehalfOf, notBefore, ...rest } = options;
    const waitUntil = Date.now() + duration("waitSeconds", waitSeconds) * 1000;

    // Everything is copied before the first await, so nothing that the caller does later counts.
    const details: ProposalDetails = exactObject(rest, "options");
    const params = exactObject(given, "params");
    const ownParams = (): Params => structuredClone(params) as Params;
    const action = actionOf({
      type,
      environment,
      target: tool.target?.(ownParams()),
      params,
      onBehalfOf,
      notBefore: notBefore instanceof Date ? notBefore.toISOString() : notBefore,
    });
    const readFacts = tool.facts && (() => factsOf(type, () => tool.facts?.(ownParams())));

    const request = { ...details, action, facts: await readFacts?.(), profile: connection.profile };
    signal?.throwIfAborted();
    // The signal does not interrupt this, since withdrawing takes the id that is in the reply.
    const proposed = await retry(connection, (api) => api.propose(request));
    await onProposed?.(proposed);

    const call = { action, readFacts, leaseSeconds, waitUntil, signal };
    const { proposal, refusal, permit } = await awaitPermit(connection, call, proposed);
    if (!permit) return outcomeOf(proposal, refusal);

    // Both are exact copies of values of these types.
    const { redemption, facts } = permit;
    const context = { idempotencyKey: redemption.idempotencyKey, facts: facts as Facts, signal };
    const run = (): unknown => tool.run(redemption.action.params as Params, context);
    return execute(connection, { proposal, redemption, leaseSeconds, run });
  };
}

/** The action as it will come back from the server, with absent fields left out. */
function actionOf(fields: Action): Action {
  const { type, environment, params, ...optional } = fields;
  return { type, environment, params, ...exactObject(optional, "action") };
}

async function factsOf(type: string, read: () => unknown): Promise<JsonObject> {
  let facts: unknown;
  try {
    facts = await read();
  } catch (cause) {
    throw new CountersignError(
      "facts_unreadable",
      `The facts for ${type} could not be read (${messageOf(cause)}), so nothing ran. ` +
        "Repeat the call once they can be.",
      { cause },
    );
  }
  return exactObject(facts, "facts");
}
