import { secondsIn } from "@/lib/gate/clocks";
import type { Requirement } from "@/lib/gate/seats";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { answersForRule, whyAiling } from "@/lib/rules/alerts";
import { healthOf } from "@/lib/rules/health";
import { currentRulebook } from "@/lib/rules/rulebook";
import { address, subjectFields, type Notice } from "./notice";

async function overdueReviews(now: Date): Promise<Notice[]> {
  const { db } = runtime();
  const { routes } = (await currentRulebook()).routebook;
  const periods = new Map<string | null, number | undefined>(
    routes.map(({ name, remindEvery }) => [name, secondsIn(remindEvery)]),
  );
  if (![...periods.values()].some(Boolean)) return [];
  const pending = await db.proposal.findMany({
    where: { status: "pending", deadline: { gt: now } },
    select: {
      ...subjectFields,
      createdAt: true,
      requirements: true,
      deliveries: { where: { topic: "reminder" }, select: { key: true }, distinct: "key" },
    },
  });
  return pending.flatMap(({ createdAt, requirements, deliveries, ...proposal }) =>
    // The gate wrote this column.
    (requirements as unknown as Requirement[]).flatMap(({ route, asked }): Notice[] => {
      const round = Math.floor(
        (now.getTime() - createdAt.getTime()) / 1000 / (periods.get(route) ?? Infinity),
      );
      const key = `reminder:${proposal.id}:${route ?? ""}:${round}`;
      if (round < 1 || deliveries.some((made) => made.key === key)) return [];
      const awaiting = proposal.awaiting.filter((id) => asked.includes(id));
      return awaiting.length > 0
        ? [{ topic: "reminder", key, proposal: { ...proposal, awaiting } }]
        : [];
    }),
  );
}

async function ailingRules(): Promise<Notice[]> {
  const all = await healthOf((await currentRulebook()).rules);
  return all
    .filter(({ group }) => group === "attention")
    .map((health) => {
      const { rule, state } = health;
      return {
        topic: "rule",
        key: `rule:${rule.id}:${rule.reviewedAt.getTime()}:${state}`,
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
  await address([...(await overdueReviews(now)), ...(await ailingRules())], now);
  signals.send("job:notify");
}
