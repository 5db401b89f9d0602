import type { ReactNode } from "react";
import type { Rung } from "@/lib/insights/ladder/rung";
import { BackLink } from "../rules/back-link";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { allOf } from "../ui/words";
import { Acceptance } from "./acceptance";
import { Criteria } from "./criteria";
import { EvidenceView } from "./evidence";
import { Figures } from "./figures";
import { ladderUrl } from "./ladder-url";
import { HeldBy, Ladder } from "./level";
import { RollbackForm } from "./rollback-form";
import { StandingTags, WhyRegressed } from "./standing";
import { SuggestionView } from "./suggestion";
import { thresholdFields } from "./threshold-fields";
import { ThresholdsForm } from "./thresholds-form";

export function RungPage({ rung }: { rung: Rung }): ReactNode {
  const { agent, type, environment, suggestion, drift, mayChange } = rung;
  const name = { agent, type, environment };
  const fields = thresholdFields(rung.thresholds);
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <article className="mx-auto grid max-w-6xl grid-cols-1 gap-6 p-4 md:px-9 md:py-6">
        <Heading {...rung} />
        <Obstacles {...rung} />
        {suggestion && (
          <SuggestionView {...{ suggestion, drift }}>
            {mayChange ? (
              <Acceptance rung={name} draft={suggestion.draft} basedOn={suggestion.basedOn} />
            ) : (
              <p className="text-soft">Only the agent’s owner can backtest and accept it.</p>
            )}
          </SuggestionView>
        )}
        <Section
          title={rung.level === "allowed" ? "Criteria for another rule" : "Criteria for a rule"}
        >
          <Criteria rung={rung} />
        </Section>
        <Section title="Evidence">
          <EvidenceView rung={rung} />
        </Section>
        <div className="grid grid-cols-1 gap-6 lg:grid-cols-2">
          <div id="rollback">
            <Section title="Rollback">
              <Rollback {...rung}>{mayChange && <RollbackForm rung={name} />}</Rollback>
            </Section>
          </div>
          <div id="thresholds">
            <Section title="Thresholds">
              {mayChange ? (
                <div className="rounded-xl border px-4 py-3">
                  <ThresholdsForm rung={name} fields={fields} />
                </div>
              ) : (
                <Figures
                  title="Its owner’s"
                  figures={fields.map(({ label, value }) => [label, value ?? "–"])}
                />
              )}
            </Section>
          </div>
        </div>
      </article>
    </div>
  );
}

function Heading(rung: Rung): ReactNode {
  return (
    <header className="grid grid-cols-1 items-end gap-x-8 gap-y-4 lg:grid-cols-2">
      <div className="grid grid-cols-1 gap-2">
        <BackLink href={ladderUrl()}>The whole ladder</BackLink>
        <h1 className="text-xl font-semibold tracking-tight md:text-2xl">
          <Text>{rung.type}</Text>{" "}
          <span className="font-normal text-soft">
            by <Text>{rung.agent}</Text> in <Text>{rung.environment}</Text>
          </span>
        </h1>
        <StandingTags {...rung} />
      </div>
      <div className="grid grid-cols-1 gap-1">
        <Ladder level={rung.level} />
        <p className="text-sm text-soft lg:text-right">
          <HeldBy {...rung} />
        </p>
      </div>
    </header>
  );
}

/** What holds it back, other than a criterion. */
function Obstacles({ regressions, barrier, unbounded }: Rung): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2 empty:hidden">
      {regressions.map((one) => (
        <Notice key={one.rule} tone="warn">
          <WhyRegressed {...one} />
        </Notice>
      ))}
      {barrier && (
        <Notice tone="plain">
          No rule is suggested while that {barrier.kind} stands, since none could allow anything.
          {barrier.kind === "route" && " An admin can have the route let rules allow."}
        </Notice>
      )}
      {unbounded.length > 0 && (
        <Notice tone="warn">
          <b>Every criterion is met, but no rule can bound this work.</b> Its commands or code (
          <Text>{allOf(unbounded)}</Text>) differ from call to call, and clean runs say nothing of
          the next one. For a call that repeats, make a rule from its packet.
        </Notice>
      )}
    </div>
  );
}

function Rollback({ recovery, rollback, children }: Rung & { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-3 rounded-xl border px-4 py-3">
      <div>
        <h3 className="font-semibold">How it is undone</h3>
        <p>{recovery ? <Text>{recovery}</Text> : "Its action type does not say."}</p>
      </div>
      <div>
        <h3 className="font-semibold">Last test</h3>
        {rollback ? (
          <>
            <p>
              <Text>{rollback.note}</Text>
            </p>
            <p className="text-sm text-soft">
              <Text>{rollback.by}</Text> · <Time at={rollback.at} />
            </p>
          </>
        ) : (
          <p>None is on record.</p>
        )}
      </div>
      {children}
    </div>
  );
}
