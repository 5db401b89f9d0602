import { secondsIn } from "@/lib/gate/clocks";
import type { Requirement } from "@/lib/gate/seats";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { answersForRule, whyAiling } from "@/lib/rules/alerts";
import { healthOf } from "@/lib/rules/health";
import { currentRulebook } from "@/lib/rules/rulebook";
import { address, subjectFields, type Notice } from "./notice";

const atOnce = 200;

/** Those for which no delivery has been made yet. */
async function unmade(notices: Notice[]): Promise<Notice[]> {
  const { rows } = await runtime().pool.query<{ key: string }>(
    `SELECT due.key FROM unnest($1::uuid[], $2::text[]) AS due (id, key),
       LATERAL (SELECT FROM deliveries WHERE "proposalId" = due.id AND key = due.key LIMIT 1) AS made`,
    [notices.map(({ proposal }) => proposal?.id), notices.map(({ key }) => key)],
  );
  const made = new Set(rows.map(({ key }) => key));
  return notices.filter(({ key }) => !made.has(key));
}

async function remindReviewers(now: Date): Promise<void> {
  const { routes } = (await currentRulebook()).routebook;
  const periods = new Map<string | null, number | undefined>(
    routes.map(({ name, remindEvery }) => [name, secondsIn(remindEvery)]),
  );
  if (![...periods.values()].some(Boolean)) return;
  const pending = await runtime().db.proposal.findMany({
    where: { status: "pending", deadline: { gt: now } },
    select: { ...subjectFields, createdAt: true, requirements: true },
    orderBy: { id: "asc" },
  });
  const due = pending.flatMap(({ createdAt, requirements, ...proposal }) =>
    // The gate wrote this column.
    (requirements as unknown as Requirement[]).flatMap(({ route, asked }): Notice[] => {
      const round = Math.floor(
        (now.getTime() - createdAt.getTime()) / 1000 / (periods.get(route) ?? Infinity),
      );
      const key = `reminder:${proposal.id}:${route ?? ""}:${round}`;
      const awaiting = proposal.awaiting.filter((id) => asked.includes(id));
      return round > 0 && awaiting.length > 0
        ? [{ topic: "reminder", key, proposal: { ...proposal, awaiting } }]
        : [];
    }),
  );
  for (let start = 0; start < due.length; start += atOnce)
    await address(await unmade(due.slice(start, start + atOnce)), now);
}

async function ailingRules(): Promise<Notice[]> {
  const all = await healthOf((await currentRulebook()).rules);
  return all
    .filter(({ group }) => group === "attention")
    .map((health) => {
      const { rule, state, regressedBy } = health;
      return {
        topic: "rule",
        key: `rule:${rule.id}:${rule.reviewedAt.getTime()}:${state}${regressedBy ?? ""}`,
        data: { name: rule.name, why: whyAiling(health) },
        to: (person) => answersForRule(person, rule),
      };
    });
}

/** Tells of what has come about by time alone, and so has no event. */
export async function remind(): Promise<void> {
  const { db, signals } = runtime();
  if ((await db.channel.count({ where: { enabled: true } })) === 0) return;
  const now = await databaseTime();
  await address(await ailingRules(), now);
  await remindReviewers(now);
  signals.send("job:notify");
}
