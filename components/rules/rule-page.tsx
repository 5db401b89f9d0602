import type { ReactNode } from "react";
import type { RuleView } from "@/lib/policy/view-rule";
import { RowLink } from "../packet/row-link";
import { LongText } from "../ui/folded";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { BackLink } from "./back-link";
import { Gauges } from "./gauges";
import { RuleControls } from "./rule-controls";
import { RuleTags } from "./rule-tags";
import { Terms } from "./terms";
import { Trouble } from "./trouble";
import { Versions } from "./versions";
import { usesInWords } from "./words";

export function RulePage({ rule }: { rule: RuleView }): ReactNode {
  const { name, effect, state, regression, gauges, versions, version } = rule;
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <article className="mx-auto grid max-w-6xl grid-cols-1 gap-6 p-4 md:px-9 md:py-6">
        <header className="grid grid-cols-1 gap-2">
          <BackLink href="/rules">All rules</BackLink>
          <div className="flex flex-wrap items-center gap-2">
            <h1 className="min-w-0 text-xl font-semibold tracking-tight md:text-2xl">
              <Text>{name}</Text>
            </h1>
            <span className="mr-auto flex gap-2">
              <RuleTags {...rule} />
            </span>
            {rule.editable && <RuleControls {...{ name, effect, state, regression }} earlyReview />}
          </div>
          <div className="text-lg">
            <LongText>{rule.sentence}</LongText>
          </div>
          <Trouble {...rule} />
        </header>
        <div className="grid grid-cols-1 gap-6 lg:grid-cols-2">
          <Section title="Terms">
            <Terms {...rule} />
          </Section>
          {effect === "allow" && (
            <Section title="Budget left">
              <div className="grid grid-cols-1 gap-3 rounded-xl border px-4 py-3">
                <Gauges gauges={gauges} />
                {gauges.length === 0 && <p className="text-soft">It has no budget to limit it.</p>}
              </div>
            </Section>
          )}
        </div>
        {effect !== "ask" && (
          <Section title={rule.uses > 0 ? `Latest of ${usesInWords(rule)}` : "Not used yet"}>
            <Uses {...rule} />
          </Section>
        )}
        <Section title={version > versions.length ? "Latest versions" : "Versions"}>
          <Versions versions={versions} />
        </Section>
      </article>
    </div>
  );
}

function Uses({ effect, uses, latestUses }: RuleView): ReactNode {
  if (latestUses.length === 0) {
    return (
      <p className="text-soft">
        {uses > 0
          ? "These are for their reviewers, their agent’s owner and auditors to read."
          : "Each use will appear here, with the version of the rule that decided it."}
      </p>
    );
  }
  return (
    <ol aria-label="Uses" className="divide-y rounded-xl border">
      {latestUses.map((use) => (
        <li key={use.id} className="flex flex-wrap items-baseline gap-x-4 px-4 py-2.5">
          <p className="mr-auto min-w-0">
            <RowLink row={use} />
          </p>
          <p className="text-sm wrap-anywhere text-soft">
            {use.agent} · version {(effect === "deny" ? use.deniedBy : use.allowedBy)?.version} ·{" "}
            <Time at={use.createdAt} />
          </p>
        </li>
      ))}
    </ol>
  );
}
