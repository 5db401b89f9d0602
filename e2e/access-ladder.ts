import { setTimeout } from "node:timers/promises";
import { saveActionTypes } from "@/lib/action-types/save";
import { recordRollback, setThresholds } from "@/lib/insights/ladder/change-rung";
import { openRung } from "@/lib/insights/ladder/rung";
import { thresholdsInput } from "@/lib/insights/ladder/thresholds";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { decide } from "@/lib/proposals/decide";
import { rawAgent } from "@/test/raw-agent";
import type { World } from "./access-world";
import { unique } from "./fixtures";

export const theRung = ({ type }: { type: string }) => ({
  agent: "the-agent",
  type,
  environment: "production",
});

/** Two clean runs are the fewest that any thresholds take. */
export async function earnedSuggestion({ people, keys, team, pending }: World) {
  const rung = theRung({ type: unique("earned.type") });
  await saveActionTypes(operator, [{ type: rung.type, owner: team }]);
  const thresholds = thresholdsInput.parse({ runs: 2, cleanPercent: 10, readSeconds: 1 });
  await setThresholds(people.owner, { ...rung, thresholds });
  await recordRollback(people.owner, { ...rung, note: "Undid it" });
  const agent = rawAgent(runtime().config.url, keys.agent);
  const proposals = [await pending({}, rung.type), await pending({}, rung.type)];
  await setTimeout(1100);
  for (const proposal of proposals) {
    await decide(people.reviewer, { ...proposal, kind: "approve" });
    await agent.redeem(proposal);
    await agent.report(proposal);
  }
  return { ...rung, ...(await openRung(people.owner, rung)).suggestion };
}
