import { nameOf, type Definition } from "@/lib/gate/action-type";
import { differences } from "@/lib/gate/differences";
import { digestOf } from "@/lib/gate/identity";
import { executedScope, offeredAction, offeredScope } from "@/lib/gate/offer";
import { valueAt } from "@/lib/gate/path";
import { withoutSecrets } from "@/lib/gate/secrets";
import type { Snapshot } from "@/lib/gate/snapshot";
import { sendsOf } from "./sending";
import type { Moment } from "./timeline";

/** One field, as it was approved and as it was presented at redemption. Values are JSON text. */
export interface Pair {
  name: string;
  fact: boolean;
  approved?: string;
  executed?: string;
  differs: boolean;
}

/** Whether what ran is what was approved. */
export interface Match {
  verdict:
    | "identical"
    | "differed"
    | "not_yet"
    | "never_ran"
    | "not_live"
    | "unknown"
    /** It was redeemed, if at all, in the interval that a restore lost. */
    | "unrecorded"
    /** The stored content does not give the digest that was granted. */
    | "altered";
  /** Those that differ come first. There are none if nothing was presented, or it is erased. */
  pairs: Pair[];
}

export async function matchOf(s: Snapshot, type: Definition, timeline: Moment[]): Promise<Match> {
  const presented = (await sendsOf(s.proposal))?.lost === false;
  return {
    verdict: verdictOn(s, presented, timeline),
    pairs: presented && !s.erased ? pairsOf(s, type) : [],
  };
}

function verdictOn(s: Snapshot, presented: boolean, timeline: Moment[]): Match["verdict"] {
  const { redeemedAt, endedAt, status, mode } = s.proposal;
  // The event says whether anything differed, so this outlasts the content.
  const drifted = presented && timeline.some((moment) => moment.drifted);
  if (!s.erased && !isIntact(s, drifted)) return "altered";
  if (!redeemedAt) return endedAt ? "never_ran" : "not_yet";
  if (status === "unknown") return "unknown";
  if (mode !== "live") return "not_live";
  if (!presented) return "unrecorded";
  return drifted ? "differed" : "identical";
}

function isIntact(s: Snapshot, drifted: boolean): boolean {
  const { agentId, mode, digest } = s.proposal;
  const offer = { action: offeredAction(s), facts: s.content.request.facts, mode };
  return (
    digestOf(agentId, s.actionType, offer) === digest &&
    drifted === (s.content.executed !== undefined)
  );
}

const envelope = {
  type: "Action type",
  environment: "Environment",
  target: "Target",
  onBehalfOf: "Acting for",
  notBefore: "Not before",
};

function pairsOf(s: Snapshot, type: Definition): Pair[] {
  const [approved, executed] = [offeredScope(s), executedScope(s)];
  const shown = [approved, executed].map((scope) => withoutSecrets(type, scope));
  function pair(steps: string[], name = nameOf(type, steps.join("."))): Pair {
    const [left, right] = shown.map((scope) => JSON.stringify(valueAt(scope, steps)));
    return {
      ...{ name, fact: steps[0] === "facts", approved: left, executed: right },
      differs: differences(valueAt(approved, steps), valueAt(executed, steps)).length > 0,
    };
  }
  return [
    ...Object.entries(envelope).map(([key, name]) => pair([key], name)),
    ...(["params", "facts"] as const).flatMap((root) =>
      Object.keys({ ...approved[root], ...executed[root] }).map((key) => pair([root, key])),
    ),
  ]
    .filter((one) => one.approved ?? one.executed)
    .sort((a, b) => Number(b.differs) - Number(a.differs));
}
