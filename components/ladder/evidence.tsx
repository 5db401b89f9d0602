import Link from "next/link";
import type { ReactNode } from "react";
import { recoveries, severities } from "@/lib/gate/incident-words";
import { historyUrl } from "@/lib/history/history-url";
import { figure } from "@/lib/insights/ladder/criteria";
import type { Evidence } from "@/lib/insights/ladder/evidence";
import type { Rung } from "@/lib/insights/ladder/rung";
import { evidenceDays, mostRuns } from "@/lib/insights/ladder/thresholds";
import { recoveryWords, severityWords } from "../packet/incident-words";
import { LongText } from "../ui/folded";
import { Tag } from "../ui/tag";
import { Time } from "../ui/time";
import { counted, spanOf } from "../ui/words";
import { Figures } from "./figures";

const rate = (count: number, all: number): string =>
  all > 0 ? `${count} of ${all} (${Math.round((100 * count) / all)}%)` : "0";

export function EvidenceView({ rung }: { rung: Rung }): ReactNode {
  const { evidence, agentId: agent, type, environment } = rung;
  return (
    <>
      <p className="text-sm text-soft">
        From up to {mostRuns} of the latest proposals of {evidenceDays} days.{" "}
        <SetAside {...evidence} />{" "}
        <Link href={historyUrl({ agent, type, environment })} prefetch={false} className="link">
          See them in the history
        </Link>
      </p>
      <div className="grid grid-cols-1 gap-3 md:grid-cols-2 xl:grid-cols-3">
        <Answers {...rung} />
        <Runs {...evidence} />
        <Incidents {...evidence} />
        <Measures {...evidence} />
        <Drifts {...rung} />
        <Profile {...rung} />
      </div>
    </>
  );
}

function SetAside({ setAside, since }: Evidence): ReactNode {
  if (setAside === 0) return null;
  return (
    <>
      <b className="font-semibold text-ink">Set aside: {counted(setAside, "reviewed run")}.</b> Only
      runs under the present profile and key count
      {since && (
        <>
          , and only those since{" "}
          {since.cause === "earned" ? "the rule was earned" : "the severe incident"} (
          <Time at={since.at} />)
        </>
      )}
      .
    </>
  );
}

function Answers({ evidence: { answers, needless, hasty }, thresholds }: Rung): ReactNode {
  const all = Object.values(answers).reduce((sum, count) => sum + count);
  return (
    <Figures
      title="What people answered"
      note={`An approval is hasty after less than ${spanOf(thresholds.readSeconds)} on screen.`}
      figures={[
        ["Accepted", rate(answers.accepted, all)],
        ["Narrowed", rate(answers.narrowed, all)],
        ["Revised", rate(answers.revised, all)],
        ["Rejected", rate(answers.rejected, all)],
        ["Needless interruptions", rate(needless, all)],
        ["Hasty approvals, left out", hasty],
      ]}
    />
  );
}

function Runs({ runs, failures, spotChecks, cleanIds, trials }: Evidence): ReactNode {
  return (
    <Figures
      title="Runs"
      note="A clean run was read, accepted as proposed, and succeeded with no incident. Partial and unknown outcomes count as failures."
      figures={[
        ["Run live", runs],
        ["Failures", rate(failures, runs)],
        ["Spot checks answered", spotChecks],
        ["Clean, of those reviewed", rate(cleanIds.length, trials)],
      ]}
    />
  );
}

function Incidents({ incidents, recoveries: ends }: Evidence): ReactNode {
  const after: [string, number][] = [
    ...recoveries.map((one): [string, number] => [recoveryWords[one], ends[one]]),
    ["Still open", ends.open],
  ];
  return (
    <Figures
      title="Incidents and recoveries"
      note="Under any profile, and at any time."
      figures={[
        ...severities.map((one): [string, number] => [severityWords[one].name, incidents[one]]),
        ...after.filter(([, count]) => count > 0),
      ]}
    />
  );
}

function Measures({ cost, score }: Evidence): ReactNode {
  const shown = (value?: number): string => (value === undefined ? "–" : figure(value));
  return (
    <Figures
      title="Cost and scores"
      note={<Tag tone="warn">The agent’s own report, unverified</Tag>}
      figures={[
        ["Runs with a cost", cost?.reported ?? 0],
        ["Mean cost", shown(cost?.mean)],
        ["Highest cost", shown(cost?.most)],
        ["Runs with a score", score?.reported ?? 0],
        ["Mean score, earlier half", shown(score?.earlier)],
        ["Mean score, later half", shown(score?.later)],
      ]}
    />
  );
}

function Drifts({ drift }: Rung): ReactNode {
  return (
    <Figures
      title="Drift"
      note={
        drift.length > 0
          ? "The earlier proposals, then the later ones."
          : "It takes ten proposals with an amount, or fifteen with a destination, to compare."
      }
      figures={drift.map(({ name, earlier, later, drifted }) => [
        name,
        <>
          {drifted && <Tag tone="warn">Drifted</Tag>} {earlier} → {later}
        </>,
      ])}
    />
  );
}

function Profile({ caller }: Rung): ReactNode {
  return (
    <Figures
      title="Present profile"
      figures={[]}
      note={
        caller?.profile
          ? "As the agent last reported it, unverified. A rule is pinned to this and to the key that sent it."
          : "The agent reports no profile, so a rule is pinned to its key alone, and a change of model would go unseen."
      }
    >
      {caller?.profile && (
        <div className="rounded-lg border border-dashed border-edge p-2 font-mono text-sm">
          <LongText>{JSON.stringify(caller.profile, null, 2)}</LongText>
        </div>
      )}
    </Figures>
  );
}
