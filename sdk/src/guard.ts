import { randomUUID } from "node:crypto";
import type { Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import { runOnce } from "./execute.js";
import { exactObject, type Json, type JsonObject } from "./json.js";
import { outcomeOf, type Conclusion, type Outcome } from "./outcome.js";
import type {
  Action,
  Mode,
  Profile,
  Proposal,
  ProposalDetails,
  Redemption,
  Target,
} from "./protocol.js";
import { reconcile } from "./reconcile.js";
import type { Call } from "./redeemer.js";
import { revisionOf } from "./revise.js";
import { duration, wholeSeconds } from "./settings.js";
import type { ToolReport } from "./tool-report.js";

export interface Tool<Params, Result, Facts> {
  /** The thing that the action changes. */
  target?: (params: Params) => Target;
  /** The state that the decision rests on. Read when proposing, and again after any wait. */
  facts?: (params: Params) => Facts | Promise<Facts>;
  /** Merged over the client's, and read whenever the facts are. A change makes a grant stale. */
  profile?: () => Profile | Promise<Profile>;
  /** Gets the granted params. If it throws, the outcome is `unknown`. */
  run: Handler<Params, Result, Facts>;
  /** Says what `run` would do, and changes nothing. Only with it can a dry run be granted. */
  dryRun?: Handler<Params, unknown, Facts>;
  /** Saves the content and delivers nothing, when only a draft is granted. */
  draft?: Handler<Params, unknown, Facts>;
  /**
   * Looks for an unknown live execution at the destination, and changes nothing. What it finds is
   * the result. Finding nothing proves nothing, and nor does throwing.
   */
  reconcile?: (
    params: Params,
    context: LookUpContext,
  ) => Found<NoInfer<Result>> | Promise<Found<NoInfer<Result>>>;
  /** How long the destination remembers an idempotency key. Only with it is `run` ever repeated. */
  keysKeptSeconds?: number;
  environment?: string;
  /** How long after this process dies its execution becomes `unknown`. Default: 60. */
  leaseSeconds?: number;
}

export type Handler<Params, Result, Facts> = (
  params: Params,
  context: RunContext<Facts>,
) => Result | ToolReport | Promise<Result | ToolReport>;

export interface RunContext<Facts> {
  /** The same for one execution and different for every other. Pass it to the destination. */
  idempotencyKey: string;
  /** For the destination, if the action type has an `audience`. Only `run` gets one, good for 60 s. */
  token?: string;
  /** The facts that were checked at redemption, for a conditional write. */
  facts: Facts;
  /** The caller's signal. Whether to stop halfway is up to the tool. */
  signal?: AbortSignal;
}

export type LookUpContext = Pick<RunContext<never>, "idempotencyKey" | "signal">;

type Found<Result> = Result | ToolReport | null | undefined;

export type ConnectorOptions<Params> = Pick<Tool<Params, never, never>, "target" | "environment">;

/** The destination's reply, or the record that a look-up found. Absent if it could not be kept. */
export type ConnectorResult = { status: number; body: Json } | undefined;

export interface CallOptions extends ProposalDetails {
  onBehalfOf?: string;
  notBefore?: string | Date;
  /** Aborting withdraws the proposal, unless the tool has begun to run. */
  signal?: AbortSignal;
  /** After this long the outcome is `pending`. Default: until the proposal ends. */
  waitSeconds?: number;
  /** Proposes and follows edits, but neither waits nor runs. A connector still runs a grant. */
  proposeOnly?: boolean;
  /** Called with the proposal, and again after each edit. Its `url` is where a person decides. */
  onProposed?: (proposal: Proposal) => unknown;
}

export type GuardedTool<Params, Result> = (
  params: Params,
  options?: CallOptions,
) => Promise<Outcome<Result, Params>>;

const allModes: Mode[] = ["live", "dry_run", "draft"];

export function guard<Params, Result, Facts>(
  connection: Connection,
  type: string,
  tool: Tool<Params, Result, Facts>,
): GuardedTool<Params, Result> {
  // Otherwise a grant would be closed as succeeded, with nothing having run.
  if (typeof tool.run !== "function") {
    throw new CountersignError("bad_setting", `The tool for ${type} has no \`run\`. Give it one.`);
  }
  return callable(connection, type, tool);
}

export function connector<Params>(
  connection: Connection,
  type: string,
  { target, environment }: ConnectorOptions<Params>,
): GuardedTool<Params, ConnectorResult> {
  // With no key, a proposal sent again after a lost reply could follow one that has already run.
  return callable(connection, type, { target, environment }, randomUUID);
}

function callable<Params, Result, Facts>(
  connection: Connection,
  type: string,
  tool: Partial<Tool<Params, Result, Facts>>,
  newKey?: () => string,
): GuardedTool<Params, Result> {
  const leaseSeconds = wholeSeconds("leaseSeconds", tool.leaseSeconds ?? 60, { days: 1 });
  const keptSeconds = tool.keysKeptSeconds;
  if (keptSeconds !== undefined) wholeSeconds("keysKeptSeconds", keptSeconds, { days: 365 });
  const environment = tool.environment ?? connection.environment;
  const handlers = { live: tool.run, dry_run: tool.dryRun, draft: tool.draft };
  const modes = allModes.filter((mode) => handlers[mode]);
  const readProfile = tool.profile?.bind(tool);
  // A call with no facts waits and redeems in one request, whose profile would by then be old.
  const factsFor = tool.facts?.bind(tool) ?? (readProfile && (() => ({})));

  return async (given, options = {}) => {
    const { signal, waitSeconds = Infinity, proposeOnly, onProposed, ...proposed } = options;
    const { onBehalfOf, notBefore, ...rest } = proposed;
    const waitUntil = Date.now() + duration("waitSeconds", waitSeconds) * 1000;

    // Everything is copied before the first await, so nothing that the caller does later counts.
    const asked = exactObject(given, "params");
    const details: ProposalDetails = exactObject(rest, "options");
    const key = details.key ?? newKey?.();
    const earliest = notBefore instanceof Date ? notBefore.toISOString() : notBefore;

    let hasRun = false;
    // The params and the facts are exact copies of values of these types.
    function run({ mode, action, idempotencyKey, token }: Redemption, facts?: JsonObject): unknown {
      hasRun = true;
      const context = { idempotencyKey, token, facts: facts as Facts, signal };
      // With no `draft` handler nothing runs, and the report closes the grant.
      return handlers[mode]?.call(tool, structuredClone(action.params) as Params, context);
    }
    const lookUp =
      tool.reconcile &&
      ((params: JsonObject, idempotencyKey: string): unknown =>
        tool.reconcile?.(structuredClone(params) as Params, { idempotencyKey, signal }));

    /** Takes one proposal from its making to its end. */
    async function conclude(
      params: JsonObject,
      link?: ProposalDetails,
    ): Promise<Conclusion<Result>> {
      const ownParams = (): Params => structuredClone(params) as Params;
      const target = tool.target?.(ownParams());
      const action = actionOf({
        type,
        environment,
        target,
        params,
        onBehalfOf,
        notBefore: earliest,
      });
      const readFacts = factsFor && (() => factsOf(type, () => factsFor(ownParams())));

      const call: Call = {
        ...{ action, details: { ...details, key, ...link }, modes, readFacts, readProfile },
        ...{ leaseSeconds, waitUntil, proposeOnly, signal, onProposed },
      };
      const conclusion = await runOnce<Result>(connection, call, run);
      return reconcile(
        connection,
        call,
        { lookUp, keptSeconds, run, hasRun: () => hasRun },
        conclusion,
      );
    }

    let conclusion = await conclude(asked);
    let edited = false;
    for (let edit; (edit = editIn(conclusion.proposal)); edited = true) {
      conclusion = await conclude(edit, revisionOf(conclusion));
    }
    const call = { params: asked, edited, keyed: details.key !== undefined };
    // Neither narrowing nor editing adds a field or changes its type.
    return outcomeOf(conclusion, call) as Outcome<Result, Params>;
  };
}

function editIn({ status, feedback }: Proposal): JsonObject | undefined {
  return status === "revision_requested" ? feedback?.params : undefined;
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
