import { chanceOf } from "@/cli/demo-history/chance";
import { day, later } from "@/lib/gate/clocks";
import { choicesFor } from "@/lib/history/choices";
import type { Filter } from "@/lib/history/filter";
import { listHistory, type Paging } from "@/lib/history/list-history";
import { findViewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { percentile, timeOf } from "./report";
import { auditorEmail, emailOf, loadCast, type Cast } from "./year-cast";

const samples = 40;

const readers = {
  auditor: auditorEmail,
  "reviewer and owner in three teams": emailOf(0),
  "reviewer in one team": emailOf(9),
};

/** Each kind of filter draws new values every time, so that no answer is merely repeated. */
function filtersOf({ agents, types }: Cast, end: Date): Record<string, () => Filter> {
  const { between, skewed, pick } = chanceOf(7);
  const [busiest, stopped] = agents.map(({ id }) => id);
  const person = (): string => pick(pick(agents).members);
  const decision = (): Filter["decision"] =>
    pick(["approve", "reject", "narrow", "revoke", "edit"]);
  function period(): Filter {
    const from = later(end, -between(1, 365) * day);
    return { from: from.toISOString(), to: later(from, skewed(1, 180) * day).toISOString() };
  }
  const single: Record<string, () => Filter> = {
    time: period,
    agent: () => ({ agent: pick(agents).id }),
    person: () => ({ person: person() }),
    type: () => ({ type: pick(types).type }),
    target: () => ({ target: String(between(100_000, 499_999)) }),
    environment: () => ({ environment: pick(["production", "staging"]) }),
    decision: () => ({ decision: decision() }),
    rule: () => ({ rule: pick(types)[pick(["allow", "deny"] as const)] }),
    outcome: () => ({ outcome: pick(["succeeded", "failed", "rejected", "expired", "partial"]) }),
    "ready view": () => ({ view: pick(["unresolved", "refused", "too-late", "incidents"]) }),
    words: () => ({ q: `${pick(types).verb} credits customer ${skewed(1, 20_000)}` }),
  };
  const any = (): Filter => pick(Object.values(single))();
  return {
    none: () => ({}),
    ...single,
    "person and decision": () => ({ person: person(), decision: decision() }),
    "any three": () => ({ ...any(), ...any(), ...any() }),
    "an agent that stopped": () => ({ agent: stopped }),
    "two common, never together": () => ({ agent: busiest, environment: "staging" }),
    "five common, never together": () => ({
      ...{ agent: busiest, environment: "staging", outcome: "succeeded" },
      ...{ decision: "allowed_by_rule", q: "credits" },
    }),
  };
}

/** All that the page asks of the database: a page of rows, and the filters' choices. */
export async function measureSearches(): Promise<void> {
  const { db } = runtime();
  const { _count, _max } = await db.summary.aggregate({ _count: true, _max: { createdAt: true } });
  console.log(`${_count} proposals, ${await db.event.count()} events`);
  const filters = filtersOf(await loadCast(), _max.createdAt ?? new Date());
  for (const [reader, email] of Object.entries(readers)) {
    const viewer = await findViewer({ email });
    if (!viewer) throw new Error(`${email} was not added.`);
    for (const [name, draw] of Object.entries(filters)) {
      const times: number[] = [];
      let [filter, paging, rows]: [Filter, Paging, number] = [draw(), {}, 0];
      while (times.length < samples) {
        times.push(
          await timeOf(async () => {
            const page = await listHistory(viewer, filter, paging);
            await choicesFor(viewer);
            rows += page.rows.length;
            // The first page, the second, and back again.
            if (paging.before) paging = { after: page.newer };
            else if (page.older && !paging.after) paging = { before: page.older };
            else [filter, paging] = [draw(), {}];
          }),
        );
      }
      const [p50, p95, most] = [50, 95, 100].map((at) => percentile(times, at).toFixed(0));
      console.log(
        `As ${reader}, ${name}, ms: median ${p50}, p95 ${p95}, slowest ${most} (${Math.round(rows / samples)} rows)`,
      );
    }
  }
}
