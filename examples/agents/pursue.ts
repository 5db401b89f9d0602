import {
  CountersignError,
  revisionOf,
  type CallOptions,
  type Countersign,
  type GuardedTool,
  type Outcome,
  type Proposal,
} from "@countersign/sdk";
import type { ShopClient } from "../shop/client";

export type Say = (line: string) => void;
export type Agent = (countersign: Countersign, shop: ShopClient, say: Say) => Promise<void>;

/** A model would write this from the reviewer's feedback. These agents have one, prepared. */
export interface Revision<Params> {
  change: Partial<Params>;
  note: string;
}

interface Task<Params, Result> {
  name: string;
  tool: GuardedTool<Params, Result>;
  params: Params;
  options: CallOptions;
  revision?: Revision<Params>;
  /** The params that cover only a batch's failed items. */
  remainder?: (outcome: Outcome<Result, Params>) => Params;
}

/** Proposes a task and answers each decision, as a model would. Gives the last outcome. */
export async function pursue<Params, Result>(
  say: Say,
  task: Task<Params, Result>,
): Promise<Outcome<Result, Params> | undefined> {
  const { name, tool, params, options } = task;
  const onProposed = (proposal: Proposal): unknown => {
    if (proposal.status === "pending") say(`${name} is waiting: ${proposal.url}`);
    if (proposal.status === "executing") say(`${name} is running without a wait: ${proposal.url}`);
    return options.onProposed?.(proposal);
  };
  try {
    const outcome = await tool(params, { ...options, onProposed });
    say(`${name}: ${outcome.status}. ${outcome.message}`);
    const next = followUp(task, outcome);
    return next ? await pursue(say, next) : outcome;
  } catch (error) {
    // Nothing ran, and one task's trouble, such as an edit to an unknown order, stops no other.
    if (!(error instanceof CountersignError)) throw error;
    say(`${name}: stopped. ${error.message}`);
    return undefined;
  }
}

/** The guard itself runs what was narrowed and proposes what was edited. This is the rest. */
function followUp<Params, Result>(
  task: Task<Params, Result>,
  outcome: Outcome<Result, Params>,
): Task<Params, Result> | undefined {
  const { revision, remainder } = task;
  const { feedback } = outcome.proposal;
  const linked = (params: Params, note: string): Task<Params, Result> => ({
    ...task,
    params,
    options: { ...task.options, ...revisionOf(outcome), note },
  });

  switch (outcome.status) {
    case "dry_run_only":
      if (outcome.ended !== "succeeded") return undefined;
      return linked(outcome.params, "The dry run went well. This is the same action, live.");
    case "revision_requested":
      if (!revision || feedback?.reasons.includes("person_will_do_it")) return undefined;
      return {
        ...linked({ ...outcome.params, ...revision.change }, revision.note),
        revision: undefined,
      };
    case "partial":
      return remainder && linked(remainder(outcome), "These are the items that failed last time.");
    case "stale":
      // The same call proposes it again with fresh facts. Other causes need another plan.
      return feedback?.code === "facts_changed" ? task : undefined;
    default:
      return undefined;
  }
}
