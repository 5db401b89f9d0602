import { randomUUID } from "node:crypto";
import { holderOfKey } from "@/lib/agents/keys";
import { day, later } from "@/lib/gate/clocks";
import { report } from "@/lib/gate/execution";
import { measure } from "@/lib/gate/measure";
import { offeredAction } from "@/lib/gate/offer";
import { isGranted, type Proposal } from "@/lib/gate/proposal";
import { redeem } from "@/lib/gate/redeem";
import { drawSpotCheck } from "@/lib/gate/spot-check";
import { acceptSuggestion, recordRollback } from "@/lib/insights/ladder/change-rung";
import { openRung } from "@/lib/insights/ladder/rung";
import type { Viewer } from "@/lib/people/standing";
import { system, type AgentActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRule } from "@/lib/policy/save-rules";
import { changeProposal, readProposal } from "@/lib/proposals/change";
import { decide } from "@/lib/proposals/decide";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { propose } from "@/lib/proposals/propose";
import { answerSpotCheck } from "@/lib/proposals/spot-checks";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";
import { proposalRequest } from "@/server/api/requests";
import { moveClock } from "../database/movable-clock";
import { repliesEarned, sampleMonth, type Episode } from "./month";
import { rulesWritten } from "./rules";

type Step = [at: Date, take: () => Promise<unknown>];

/** The second reviewer answers this one alone, and reads each packet. */
export const sharedAgent = "migration";

const hour = 3600;
const labelled = (note = ""): string => `Sample data. ${note}`;

/**
 * Has the gate live through the sample month, with the database's clock set to each moment in turn.
 * The clock must be movable, and nothing else may be using the database.
 */
export async function playHistory(
  { reviewer, second }: Record<"reviewer" | "second", Viewer>,
  keys: Record<string, string>,
  signal?: AbortSignal,
): Promise<void> {
  const now = new Date();
  const steps = rulesWritten.map(([daysAgo, rule]): Step => [
    timeOf(daysAgo, 9 * hour),
    () => write(reviewer, rule),
  ]);
  steps.push(
    [timeOf(repliesEarned, 6 * hour), () => graduateReplies(reviewer)],
    [timeOf(2, 10 * hour), () => testMigrationRollback(reviewer)],
  );
  for (const episode of sampleMonth()) {
    const { agent } = episode.call;
    const person = agent === sharedAgent ? second : reviewer;
    const own = stepsOf(episode, await holderOfKey(keys[agent] ?? ""), person);
    if (own.every(([at]) => at < now)) steps.push(...own);
  }

  const { pool } = runtime();
  for (const [at, take] of steps.sort(([a], [b]) => a.getTime() - b.getTime())) {
    signal?.throwIfAborted();
    await moveClock(pool, (at.getTime() - Date.now()) / 1000);
    await take();
  }
  await moveClock(pool, 0);
}

/** In this machine's time zone, so that the shop's day looks like a day to whoever runs the demo. */
function timeOf(daysAgo: number, secondOfDay: number): Date {
  const today = new Date();
  return new Date(
    today.getFullYear(),
    today.getMonth(),
    today.getDate() - daysAgo,
    0,
    0,
    secondOfDay,
  );
}

async function write(author: Viewer, rule: RuleInput): Promise<void> {
  const expires = later(new Date(), 180 * day)
    .toISOString()
    .slice(0, 10);
  const input = ruleInput.parse(rule.effect === "allow" ? { ...rule, expires } : rule);
  const saved = await saveRule(author, input);
  if ("mistakes" in saved) throw new Error(saved.mistakes.map((one) => one.message).join(" "));
}

async function graduateReplies(owner: Viewer): Promise<void> {
  const rung = { agent: "support", type: "support.reply", environment: "production" };
  await recordRollback(owner, { ...rung, note: labelled("Sent a correction from a test ticket.") });
  const { suggestion } = await openRung(owner, rung);
  if (!suggestion) throw new Error("The sample replies did not earn their rule.");
  await acceptSuggestion(owner, { ...rung, ...suggestion });
}

function testMigrationRollback(owner: Viewer): Promise<void> {
  const rung = { agent: sharedAgent, type: "data.migrate", environment: "test" };
  const note = labelled("Wrote the points of 20 rows back, and the totals matched.");
  return recordRollback(owner, { ...rung, note });
}

function stepsOf(episode: Episode, agent: AgentActor, reviewer: Viewer): Step[] {
  const { answer = { kind: "approve" }, outcome = { status: "succeeded" } } = episode;
  const { incident, recovery, measures, spotCheck, readSeconds } = episode;
  const { agent: _, ...call } = episode.call;
  const redemption = { attempt: randomUUID(), leaseSeconds: 60 };
  const submission = proposalRequest.parse({
    ...{ ...call, ...redemption, note: labelled(call.note) },
    expiresInSeconds: answer === "silence" ? hour : undefined,
  });
  const { facts, profile } = submission;
  let proposal: Proposal;

  async function ask(): Promise<void> {
    ({ proposal } = await propose(agent, submission));
    if (proposal.status === "executing") await finish();
  }

  async function review(): Promise<void> {
    if (answer === "silence" || proposal.status !== "pending") return;
    const { id, digest } = proposal;
    if (!isGranted(await decide(reviewer, { ...answer, id, digest, readSeconds }))) return;
    await changeProposal(agent, id, (s) =>
      redeem(s, { ...redemption, action: offeredAction(s), facts, profile, mode: "live" }),
    );
    await finish();
  }

  async function finish(): Promise<void> {
    await changeProposal(agent, proposal.id, (s) => report(s, outcome));
    if (measures) await changeProposal(agent, proposal.id, (s) => measure(s, measures));
    if (spotCheck) await changeProposal(system, proposal.id, drawSpotCheck);
  }

  async function check(): Promise<void> {
    // The hours of the day differ by time zone, and with them what a budget had left.
    if (proposal.ruleId)
      await answerSpotCheck(reviewer, { id: proposal.id, verdict: "fine", readSeconds: 20 });
  }

  const about = <Form extends { note?: string }>(form: Form): Form & { id: string } => ({
    ...form,
    id: proposal.id,
    note: labelled(form.note),
  });

  const after = (seconds: number): Date => timeOf(episode.daysAgo, episode.secondOfDay + seconds);
  const steps: Step[] = [
    [after(0), ask],
    answer === "silence"
      ? [after(hour + 1), () => readProposal(system, proposal.id)]
      : [after(episode.reviewSeconds), review],
  ];
  if (spotCheck === "fine") steps.push([after(3 * hour), check]);
  if (incident) steps.push([after(0.4 * hour), () => reportIncident(reviewer, about(incident))]);
  if (recovery) steps.push([after(1.1 * hour), () => reportRecovery(reviewer, about(recovery))]);
  return steps;
}
