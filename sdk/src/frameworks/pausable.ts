import { randomUUID } from "node:crypto";
import { Countersign } from "../countersign.js";
import { CountersignError } from "../error.js";
import { isObject, type JsonObject } from "../json.js";
import type { Proposal } from "../protocol.js";
import { scope, type Pause, type Run, type RunOptions } from "./run.js";

export interface Pausable<Input, Result> {
  /** Runs the agent until it finishes, or a call needs a person. Default id: a random one. */
  start: (input: Input, options?: Partial<RunOptions> & Abortable) => Promise<Progress<Result>>;
  /** Goes on with the run that this proposal paused. Safe to repeat, from any process. */
  resume: (proposalId: string, options?: Abortable) => Promise<Progress<Result>>;
}

export type Progress<Result> =
  | { status: "finished"; result: Result }
  /** The run is kept with each of these proposals, and this process may exit. */
  | { status: "paused"; waiting: Proposal[] };

export interface Abortable {
  /** Aborting stops the run and withdraws its undecided proposals. */
  signal?: AbortSignal;
}

/** How one framework starts and resumes. */
export interface Driver<Input, Result> {
  framework: string;
  start: (input: Input, run: RunOptions & Abortable) => Promise<Leg<Result>>;
  resume: (state: string, run: RunOptions & Abortable) => Promise<Leg<Result>>;
}

/** A stretch of a run. It has a `state` if the framework paused, and only then may lack a result. */
export interface Leg<Result> {
  result?: Result;
  state?: string;
}

/** What goes in `run.state`. */
type Kept = {
  framework: string;
  onBehalfOf?: string;
  callers: Run["callers"];
  held: { key: string; proposalId: string; params: JsonObject }[];
  state: string;
};

export function pausableBy<Input, Result>(
  driver: Driver<Input, Result>,
  countersign = new Countersign(),
): Pausable<Input, Result> {
  const { framework } = driver;

  async function advance(
    run: Run & { pause: Pause },
    drive: () => Promise<Leg<Result>>,
  ): Promise<Progress<Result>> {
    const { pause, onBehalfOf, callers } = run;
    try {
      const { result, state } = await scope.run({ run }, drive);
      pause.signal?.throwIfAborted();
      const waiting = waitingIn(pause);
      if (waiting.length === 0 || state === undefined) {
        // Something else, such as a guardrail, may have answered a call that was to pause.
        await withdraw(waiting);
        return { status: "finished", result: result as Result };
      }

      const held = [...pause.held].map(([key, { id }]) => {
        return { key, proposalId: id, params: pause.params.get(key) ?? {} };
      });
      const kept: Kept = { framework, onBehalfOf, callers, held, state };
      await Promise.all(waiting.map(({ id }) => countersign.keepState(id, kept)));
      // Callers log proposals, and the state holds the whole conversation.
      return { status: "paused", waiting: waiting.map((each) => ({ ...each, run: undefined })) };
    } catch (error) {
      const isLost = ({ run }: Proposal): boolean =>
        pause.signal?.aborted === true || run?.state === undefined;
      await withdraw(waitingIn(pause).filter(isLost));
      throw error;
    }
  }

  /** Nobody should be asked about a call that nothing will resume. */
  async function withdraw(proposals: Proposal[]): Promise<void> {
    await Promise.allSettled(proposals.map(({ id }) => countersign.withdraw(id)));
  }

  async function latestRevision(id: string): Promise<Proposal> {
    const proposal = await countersign.proposal(id);
    return proposal.revisedBy ? latestRevision(proposal.revisedBy) : proposal;
  }

  return {
    start(input, { id = randomUUID(), onBehalfOf, signal } = {}) {
      const run = { id, onBehalfOf, callers: {}, pause: newPause(signal) };
      return advance(run, () => driver.start(input, { id, signal }));
    },

    async resume(proposalId, { signal } = {}) {
      const { id, kept } = keptIn(await countersign.proposal(proposalId, { signal }), framework);
      const pause = newPause(signal);
      for (const held of kept.held) {
        pause.params.set(held.key, held.params);
        pause.held.set(held.key, await latestRevision(held.proposalId));
      }
      const run = { id, onBehalfOf: kept.onBehalfOf, callers: kept.callers, pause };
      return advance(run, () => driver.resume(kept.state, { id, signal }));
    },
  };
}

function newPause(signal: AbortSignal | undefined): Pause {
  return { params: new Map(), held: new Map(), waiting: new Set(), signal };
}

function waitingIn({ held, waiting }: Pause): Proposal[] {
  return [...waiting].flatMap((key) => held.get(key) ?? []);
}

function keptIn(proposal: Proposal, framework: string): { id: string; kept: Kept } {
  const { run } = proposal;
  if (isObject(run?.state) && run.state.framework === framework) {
    return { id: run.id, kept: run.state as Kept };
  }
  throw new CountersignError(
    "not_paused",
    `Proposal ${proposal.id} holds no paused run of @countersign/sdk/${framework}. Resume one of ` +
      "those that `start` or `resume` returned as waiting, before its run state is erased.",
    { proposal },
  );
}
