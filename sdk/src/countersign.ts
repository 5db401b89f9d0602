import { connect, retry, type Connection } from "./connection.js";
import {
  connector,
  guard,
  type ConnectorOptions,
  type ConnectorResult,
  type GuardedTool,
  type Tool,
} from "./guard.js";
import type { Json } from "./json.js";
import type {
  Execution,
  Measures,
  OfferedPreset,
  Preset,
  Proposal,
  ProposalRequest,
  Redemption,
  RedemptionRequest,
  Report,
} from "./protocol.js";
import { recordOutcome } from "./record-outcome.js";
import type { Settings } from "./settings.js";

export interface RequestOptions {
  /** How long the server waits, up to 30 seconds, while it is pending or with a connector. */
  waitSeconds?: number;
  /** Abandons the request, and withdraws nothing. */
  signal?: AbortSignal;
}

/** One agent's client. Most programs need only `guard` or `connector`; the other methods are the API's calls. */
export class Countersign {
  readonly #connection: Connection;

  constructor(settings: Settings = {}) {
    this.#connection = connect(settings);
  }

  /** Wraps a tool so that each call is proposed, and runs once if it is granted. */
  guard<Params extends object, Result, Facts extends object | undefined = undefined>(
    type: string,
    tool: Tool<Params, Result, Facts>,
  ): GuardedTool<Params, Result> {
    return guard(this.#connection, type, tool);
  }

  /** Like `guard`, for an action that Countersign runs itself: each call awaits the result. */
  connector<Params extends object>(
    type: string,
    options: ConnectorOptions<Params> = {},
  ): GuardedTool<Params, ConnectorResult> {
    return connector(this.#connection, type, options);
  }

  propose(request: ProposalRequest): Promise<Proposal> {
    const proposal = this.#withDefaults(request);
    return retry(this.#connection, (api) => api.propose(proposal));
  }

  proposal(id: string, options: RequestOptions = {}): Promise<Proposal> {
    return retry(this.#connection, (api) => api.proposal(id, options), options);
  }

  /** Uses the grant up. A refusal is thrown, with its code and the proposal as it now stands. */
  redeem(
    id: string,
    request: RedemptionRequest,
    options: RequestOptions = {},
  ): Promise<Redemption> {
    const redemption = this.#withDefaults(request);
    return retry(this.#connection, (api) => api.redeem(id, redemption, options), options);
  }

  renew(executionId: string): Promise<Execution> {
    return retry(this.#connection, (api) => api.renew(executionId));
  }

  /** Records how an execution ended, or settles one that is unknown. */
  report(executionId: string, report: Report): Promise<Execution> {
    return recordOutcome(this.#connection, executionId, report);
  }

  /** Adds to the evidence on which the agent may earn a rule. An execution's id is its proposal's. */
  async measure(executionId: string, measures: Measures): Promise<void> {
    await retry(this.#connection, (api) => api.measure(executionId, measures));
  }

  withdraw(id: string): Promise<Proposal> {
    return retry(this.#connection, (api) => api.withdraw(id));
  }

  /** Withdraws the run's pending proposals and unused grants. */
  endRun(runId: string): Promise<{ withdrawn: number }> {
    return retry(this.#connection, (api) => api.endRun(runId));
  }

  /** Replaces the `run.state` of a proposal that has a `run`. */
  async keepState(id: string, state: Json): Promise<void> {
    await retry(this.#connection, (api) => api.keepState(id, state));
  }

  /** Suggests action types and rules. They do nothing until the agent's owner accepts them. */
  offerPreset(preset: Preset): Promise<OfferedPreset> {
    return retry(this.#connection, (api) => api.offerPreset(preset));
  }

  #withDefaults<Request extends ProposalRequest | RedemptionRequest>(request: Request): Request {
    const { environment, profile } = this.#connection;
    const action = { ...request.action, environment: request.action.environment ?? environment };
    return { ...request, action, profile: request.profile ?? profile };
  }
}
