"use client";

import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { whyAction } from "@/app/(signed-in)/(review)/actions";
import type { Account, Accounts, Ending, RouteAccount, Why } from "@/lib/packet/why";
import { LongText, useFolded } from "../ui/folded";
import { Problem } from "../ui/notice";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";
import { counted } from "../ui/words";
import { Checks } from "./checks";
import { Erasures } from "./erasures";
import { RowLink } from "./row-link";
import { FindingText, RuleName, type Linked } from "./rule-name";

/** It loads when it is first drawn, which is when someone asks for it. */
export function Explanation({ id, linked }: { id: string } & Linked): ReactNode {
  const [why, setWhy] = useState<Why | Pick<Why, "erasures">>();
  const { run, problem } = useAction();
  const load = useEffectEvent(() => run(() => whyAction({ id }), setWhy));
  useEffect(() => load(), [id]);
  if (problem) return <Problem>{problem}</Problem>;
  if (!why) {
    return (
      <p role="status" className="text-soft motion-safe:animate-pulse">
        Going through the rules…
      </p>
    );
  }
  if (!("applied" in why)) return <Erasures erasures={why.erasures} />;
  const { erasures, ending, required, routes, applied, missed } = why;
  return (
    <div role="region" aria-label="Why" className="grid grid-cols-1 gap-4 pb-1">
      <Erasures erasures={erasures} />
      {ending && (
        <Section title="What ended it">
          <Ended {...{ ending, linked }} />
        </Section>
      )}
      {required.length > 0 && (
        <Section title="Its action type lets it run only">
          <Checks checks={required} />
        </Section>
      )}
      {routes.length > 0 && (
        <Section title="Routes that apply">
          <ul className="divide-y rounded-lg border">
            {routes.map((route) => (
              <Route key={route.name} {...route} />
            ))}
          </ul>
        </Section>
      )}
      <Section title="Rules that applied when it was proposed">
        {applied.count > 0 ? (
          <Rules accounts={applied} linked={linked} silence="It did not decide this." />
        ) : (
          <p>None{missed.count === 0 && ". No rule was about this agent, type and environment"}.</p>
        )}
      </Section>
      {missed.count > 0 && (
        <Section title="Rules that did not apply, the nearest first">
          <Rules accounts={missed} linked={linked} />
        </Section>
      )}
    </div>
  );
}

function Ended({ ending, linked }: { ending: Ending } & Linked): ReactNode {
  switch (ending.cause) {
    case "later_rule":
      return (
        <>
          <p>
            A rule denied it later, before it ran.
            {!ending.rule.checks.every(({ passed }) => passed) &&
              " It went by values that had changed by the redemption. Those below are the proposal’s."}
          </p>
          <Rules accounts={{ told: [ending.rule], count: 1 }} linked={linked} />
        </>
      );
    case "withdrawal":
      return (
        <p>
          <Text>{ending.message}</Text>
        </p>
      );
    case "block":
      return (
        <p>
          The block that a person’s rejection left, which no rule overrides.{" "}
          {ending.rejected && <RowLink row={ending.rejected} />}
        </p>
      );
  }
}

function Route({ name, version, sentence, checks }: RouteAccount): ReactNode {
  return (
    <li className="grid grid-cols-1 gap-1.5 px-3 py-2.5">
      <h3>
        <RuleName {...{ name, version }} linked={false} />
      </h3>
      <LongText first={400}>{sentence}</LongText>
      {checks.length > 0 && <Checks checks={checks} />}
    </li>
  );
}

interface Telling extends Linked {
  /** What to say of a rule that has no finding. */
  silence?: string;
}

function Rules({
  accounts: { told, count },
  ...telling
}: { accounts: Accounts } & Telling): ReactNode {
  const [shown, more] = useFolded(told, "rule", 4);
  return (
    <>
      <ul className="divide-y rounded-lg border">
        {shown.map((account) => (
          <Rule key={account.name} account={account} {...telling} />
        ))}
      </ul>
      {more}
      {!more && count > told.length && (
        <p className="text-soft">And {counted(count - told.length, "more rule")}.</p>
      )}
    </>
  );
}

function Rule({ account, linked, silence }: { account: Account } & Telling): ReactNode {
  const { name, version, effect, lapse, finding, checks } = account;
  return (
    <li className="grid grid-cols-1 gap-1.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3>
          <RuleName {...{ name, version, linked }} />
        </h3>
        <Tag>{effect} rule</Tag>
        {lapse && <Tag tone="warn">{lapse}</Tag>}
      </div>
      <Checks checks={checks} />
      {(finding ?? silence) && (
        <p className="rounded-md bg-page px-2 py-1">
          {finding ? <FindingText finding={finding} linked={false} /> : silence}
        </p>
      )}
    </li>
  );
}
