import clsx from "clsx";
import { TrendingUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { RungRow } from "@/lib/insights/ladder/list";
import { evidenceDays } from "@/lib/insights/ladder/thresholds";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Text } from "../ui/text";
import { allOf, counted } from "../ui/words";
import { AgentFilter } from "./agent-filter";
import { ladderUrl, rungUrl } from "./ladder-url";
import { HeldBy, SmallLadder } from "./level";
import { StandingTags, WhyRegressed } from "./standing";
import { criterionNames } from "./words";

interface Listed {
  rows: RungRow[];
  agents: string[];
  agent?: string;
  page: number;
  pages: number;
}

const urgencyOf = ({ ready, regressions }: RungRow): number =>
  ready ? 2 : Math.sign(regressions.length);

export function RungList({ rows, agents, agent, page, pages }: Listed): ReactNode {
  return (
    <>
      {agents.length > 1 && <AgentFilter {...{ agents, agent }} />}
      {rows.length > 0 ? (
        <ul aria-label="Rungs" className="divide-y overflow-hidden rounded-xl border">
          {rows
            .toSorted((a, b) => urgencyOf(b) - urgencyOf(a))
            .map((row) => (
              <Row key={rungUrl(row)} {...row} />
            ))}
        </ul>
      ) : (
        <NoRows isNarrowed={agent !== undefined || page > 1} />
      )}
      {pages > 1 && rows.length > 0 && (
        <nav aria-label="Pages" className="flex items-center justify-end gap-2">
          <p className="mr-auto text-soft">
            Page {page} of {pages}
          </p>
          {page > 1 && <ButtonLink href={ladderUrl(agent, page - 1)}>Previous</ButtonLink>}
          {page < pages && <ButtonLink href={ladderUrl(agent, page + 1)}>Next</ButtonLink>}
        </nav>
      )}
    </>
  );
}

function NoRows({ isNarrowed }: { isNarrowed: boolean }): ReactNode {
  return (
    <Empty icon={TrendingUp} title="No work to weigh">
      <p>
        Each kind of action that an agent of yours proposes gets a rung here, for {evidenceDays}{" "}
        days after its latest proposal.
      </p>
      {isNarrowed ? (
        <ButtonLink href={ladderUrl()}>The whole ladder</ButtonLink>
      ) : (
        <ButtonLink href="/agents">Go to the agents</ButtonLink>
      )}
    </Empty>
  );
}

function Row(row: RungRow): ReactNode {
  const { agent, type, environment, ready, regressions } = row;
  return (
    <li
      className={clsx(
        "grid grid-cols-1 gap-x-6 gap-y-2 px-4 py-3 lg:grid-cols-[minmax(0,3fr)_minmax(0,4fr)_minmax(0,6fr)]",
        ready && "shadow-[inset_4px_0_var(--color-good)]",
        !ready && regressions.length > 0 && "shadow-[inset_4px_0_var(--color-warn)]",
      )}
    >
      <Link href={rungUrl(row)} prefetch={false} className="group self-start">
        <span className="block font-semibold text-accent group-hover:underline">
          <Text>{type}</Text>
        </span>{" "}
        <span className="text-sm text-soft">
          <Text>{agent}</Text> in <Text>{environment}</Text>
        </span>
      </Link>
      <div>
        <SmallLadder level={row.level} />
        <p className="text-sm text-soft">
          <HeldBy {...row} />
        </p>
      </div>
      <div className="grid grid-cols-1 content-start gap-1 text-sm">
        <StandingTags {...row} />
        {regressions[0] && <WhyRegressed {...regressions[0]} />}
        <Progress {...row} />
      </div>
    </li>
  );
}

/** The list reads no content, so only a rung's own page knows whether its calls can be bounded. */
function Progress(row: RungRow): ReactNode {
  const { clean, trials, criteria, ready, level, barrier } = row;
  const missing = criteria.flatMap(({ name, met }) =>
    met ? [] : criterionNames[name].toLowerCase(),
  );
  return (
    <p className="text-soft">
      {trials > 0
        ? `${clean} of ${counted(trials, "reviewed run")} clean. `
        : "No reviewed run counts yet. "}
      {ready && (
        <>
          Every criterion is met.{" "}
          <Link href={rungUrl(row)} prefetch={false} className="link">
            See whether a rule can bound it
          </Link>
        </>
      )}
      {barrier
        ? `It cannot climb while that ${barrier.kind} stands.`
        : missing.length > 0 &&
          `${level === "allowed" ? "Another" : "A"} rule needs ${allOf(missing)}.`}
    </p>
  );
}
