import { awaitPermit } from "./await-permit.js";
import type { Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import { execute } from "./execute.js";
import { exactObject, type JsonObject } from "./json.js";
import { conclusionOf, outcomeOf, type Conclusion, type Outcome } from "./outcome.js";
import type { Action, Mode, Profile, Proposal, ProposalDetails, Target } from "./protocol.js";
import { revisionOf } from "./revise.js";
import { duration, leaseLength } from "./settings.js";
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

export interface CallOptions extends ProposalDetails {
  onBehalfOf?: string;
  notBefore?: string | Date;
  /** Aborting withdraws the proposal, unless the tool has begun to run. */
  signal?: AbortSignal;
  /** After this long the outcome is `pending`. Default: until the proposal ends. */
  waitSeconds?: number;
  /** Proposes and follows edits, but neither waits nor runs: a granted action stays `pending`. */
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
  const leaseSeconds = leaseLength(tool.leaseSeconds);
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
    const earliest = notBefore instanceof Date ? notBefore.toISOString() : notBefore;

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

      const { proposal, refusal, permit } = await awaitPermit(connection, {
        ...{ action, details: { ...details, ...link }, modes, readFacts, readProfile },
        ...{ leaseSeconds, waitUntil, proposeOnly, signal, onProposed },
      });
      if (!permit) return conclusionOf(proposal, refusal);

      // Both are exact copies of values of these types.
      const { facts } = permit;
      // The outcome holds the redemption, and callers log outcomes.
      const { token, ...redemption } = permit.redemption;
      const context = {
        idempotencyKey: redemption.idempotencyKey,
        token,
        facts: facts as Facts,
        signal,
      };
      // With no `draft` handler nothing runs, and the report closes the grant.
      const run = (): unknown =>
        handlers[redemption.mode]?.call(tool, redemption.action.params as Params, context);
      return execute(connection, { proposal, redemption, leaseSeconds, run });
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
