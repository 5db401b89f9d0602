import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { actionTypeOf, latestVersions } from "@/lib/action-types/versions";
import { undescribed, type ActionType } from "@/lib/gate/action-type";
import { mayRead, type AgentStanding } from "@/lib/gate/authority";
import { day, later } from "@/lib/gate/clocks";
import type { Request } from "@/lib/gate/content";
import { Replay, type Approval } from "@/lib/gate/replay";
import { unmetCondition } from "@/lib/gate/requires";
import { lapseOf, listOf, noStrikes, type Rule } from "@/lib/gate/rule";
import { rulebookOf, type Rulebook } from "@/lib/gate/rulebook";
import { hear, type Hearing } from "@/lib/gate/ruling";
import { scopeOf } from "@/lib/gate/scope";
import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { loadRoutebook } from "@/lib/rules/routebook";
import { loadRules } from "@/lib/rules/rulebook";
import { count, emptyTally, type Tally } from "./backtest-tally";
import { approvalsOf, lessenedSince, periodOf, type PastRow } from "./past";

export const backtestDays = z.int().min(1).max(366).default(90);

const rowsBetweenCalls = 32;

interface Heard {
  batch: PastRow[];
  hearings: (Hearing | undefined)[];
  approvals: Promise<Map<string, Approval[]>>;
}

export interface Progress extends Tally {
  /** Proposals gone through, of all that there are to go through. */
  seen: number;
  total: number;
}

/**
 * Replays the last days under today's action types and rules, with the draft among them, and
 * yields how far it has come. The last that it yields is the result. The draft is taken as in force
 * throughout. It judges only what the viewer may read, since its answers tell of the content.
 */
export async function* backtest(
  viewer: Viewer,
  draft: Rule,
  days: number,
): AsyncGenerator<Progress> {
  const now = await databaseTime();
  const since = later(now, -days * day);
  const [rulebook, types, agents, lessened] = await Promise.all([
    rulebookWith(draft, now),
    todaysTypes(),
    agentsOf(draft),
    lessenedSince(since),
  ]);
  const { total, batches } = await periodOf(draft, since, [...agents.keys()]);
  const replay = new Replay(lessened);
  const progress: Progress = { ...emptyTally(), seen: 0, total };

  /** Undefined where the draft has no say. */
  function hearingOf(past: PastRow): Hearing | undefined {
    const agent = agents.get(past.agentId);
    if (!agent || !past.request) return undefined;
    if (!mayRead(viewer, agent, past.audience)) {
      progress.unreadable++;
      return undefined;
    }
    const actionType = types.get(past.type) ?? undescribed(past.type);
    const occasion = { now: past.createdAt, agent, actionType };
    const candidates = rulebook.candidates(occasion, past.environment);
    if (!candidates.some(({ rule }) => rule.id === draft.id)) return undefined;
    const request = JSON.parse(past.request) as Request;
    if (actionType.requires && unmetCondition(actionType, scopeOf(request))) return undefined;
    return hear({ now: past.createdAt, agent, actionType, rulebook, draft: past, request });
  }

  const asked = new Set<string>();

  /** Hears a batch, and sends for the approvals that it turns out to need. */
  async function open(batch: PastRow[]): Promise<Heard> {
    const hearings = await politely(batch, hearingOf);
    const keys = hearings.flatMap((one) => (one && "inquiry" in one ? one.inquiry.keys : []));
    const approvals = approvalsOf(keys.filter((key) => !asked.has(key) && asked.add(key)));
    approvals.catch(() => undefined);
    return { batch, hearings, approvals };
  }

  async function close({ batch, hearings, approvals }: Heard): Promise<Progress> {
    for (const [key, found] of await approvals) replay.learn(key, found);
    await politely(batch, (past, index) => {
      const hearing = replay.isBlocked(past) ? undefined : hearings[index];
      const ruling =
        hearing && "inquiry" in hearing
          ? hearing.conclude(replay.trackOf(past, hearing.inquiry))
          : hearing;
      replay.pass(past, ruling?.allowance);
      if (ruling) count(progress, draft, past, ruling);
    });
    progress.seen += batch.length;
    return progress;
  }

  yield progress;
  // One batch behind, so that nothing waits for the database.
  let previous: Heard | undefined;
  for await (const batch of batches) {
    const heard = await open(batch);
    if (previous) yield await close(previous);
    previous = heard;
  }
  if (previous) yield await close(previous);
}

/** A map that lets the API's calls in between. */
async function politely<Item, Result>(
  items: Item[],
  work: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    if (results.push(work(item, results.length)) % rowsBetweenCalls === 0) await setImmediate();
  }
  return results;
}

async function rulebookWith(draft: Rule, now: Date): Promise<Rulebook> {
  const stopped = new Map((await runtime().db.rule.findMany()).map((row) => [row.id, row]));
  const others = (await loadRules()).filter(
    (rule) => rule.name !== draft.name && !lapseOf(rule, stopped.get(rule.id) ?? noStrikes, now),
  );
  return rulebookOf(
    [...others, { ...draft, enabled: true, expires: undefined, reviewedAt: now }],
    await loadRoutebook(),
  );
}

async function todaysTypes(): Promise<Map<string, ActionType>> {
  const types = new Map<string, ActionType>();
  for (const [type, { id }] of await latestVersions()) {
    types.set(type, await actionTypeOf({ type, typeId: id }));
  }
  return types;
}

async function agentsOf({ agent }: Rule): Promise<Map<string, AgentStanding>> {
  const agents = await runtime().db.agent.findMany({
    where: { name: agent === undefined ? undefined : { in: listOf(agent) } },
  });
  return new Map(
    agents.map(({ id, name, ownerPersonId, ownerTeamId }) => [
      id,
      { name, owner: ownerPersonId ?? ownerTeamId ?? "", paused: false },
    ]),
  );
}
