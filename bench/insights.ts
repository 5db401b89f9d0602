import { recordRollback, setThresholds } from "@/lib/insights/ladder/change-rung";
import { listLadder } from "@/lib/insights/ladder/list";
import { openRung } from "@/lib/insights/ladder/rung";
import { thresholdsInput } from "@/lib/insights/ladder/thresholds";
import { openInsights } from "@/lib/insights/open-insights";
import { periods } from "@/lib/insights/period";
import { findViewer, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { inRounds, report, timeOf } from "./report";
import { auditorEmail, emailOf } from "./year-cast";

async function viewerOf(email: string): Promise<Viewer> {
  const viewer = await findViewer({ email });
  if (!viewer) throw new Error(`${email} was not added.`);
  return viewer;
}

/** `found` goes in the title, to show that the time was not that of an empty page. */
async function time<Page>(
  title: string,
  open: () => Promise<Page>,
  found: (page: Page) => string,
): Promise<void> {
  const times = await inRounds(() => timeOf(open));
  report(`${title} (${found(await open())}), ms`, times);
}

/** All that each page of Insights asks of the database, without drawing it. */
export async function measureInsights(): Promise<void> {
  const { db } = runtime();
  console.log(`${await db.summary.count()} proposals, ${await db.tally.count()} tallies`);
  const [auditor, owner] = await Promise.all([viewerOf(auditorEmail), viewerOf(emailOf(0))]);
  const [busiest] = (await openInsights(owner)).work;
  if (!busiest) throw new Error("The last 30 days are empty. Seed a new folder.");
  const rung = { agent: busiest.agent, type: busiest.type, environment: busiest.environment };
  // A rung with a suggestion has the most to work out.
  await setThresholds(owner, {
    ...rung,
    thresholds: thresholdsInput.parse({ cleanPercent: 10, mostCost: 1 }),
  });
  await recordRollback(owner, { ...rung, note: "For the benchmark." });

  for (const [reader, viewer] of Object.entries({ auditor, owner })) {
    for (const [period, { name }] of Object.entries(periods)) {
      await time(
        `As ${reader}, figures of ${name}`,
        () => openInsights(viewer, { period }),
        ({ all }) => `${all.total} proposals`,
      );
    }
    await time(
      `As ${reader}, the ladder`,
      () => listLadder(viewer),
      ({ rows }) => `${rows.length} rungs`,
    );
    await time(
      `As ${reader}, the busiest rung`,
      () => openRung(viewer, rung),
      ({ trials, suggestion }) => `${trials} runs, ${suggestion ? "a" : "no"} suggestion`,
    );
  }
}
