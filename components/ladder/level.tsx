import clsx from "clsx";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import { levels, type Level, type Place } from "@/lib/insights/ladder/level";
import { routesUrl } from "../routes/route-url";
import { ruleUrl } from "../rules/rule-url";
import { Text } from "../ui/text";

const looks: Record<Level, { name: string; height: string; fill: string }> = {
  denied: { name: "Denied", height: "h-1/5", fill: "bg-bad" },
  draft: { name: "Draft", height: "h-2/5", fill: "bg-accent" },
  dry_run: { name: "Dry run", height: "h-3/5", fill: "bg-accent" },
  ask: { name: "Ask", height: "h-4/5", fill: "bg-ink" },
  allowed: { name: "Allowed within limits", height: "h-full", fill: "bg-good" },
};

function Step({ step, level }: Record<"step" | "level", Level>): ReactNode {
  const { height, fill } = looks[step];
  return <span className={clsx("w-full rounded-xs", height, step === level ? fill : "bg-line")} />;
}

export function SmallLadder({ level }: { level: Level }): ReactNode {
  return (
    <p className="flex items-end gap-2.5 font-semibold">
      <span aria-hidden className="mb-0.5 flex h-5 w-11 shrink-0 items-end gap-0.5">
        {levels.map((step) => (
          <Step key={step} {...{ step, level }} />
        ))}
      </span>
      {looks[level].name}
    </p>
  );
}

export function Ladder({ level }: { level: Level }): ReactNode {
  return (
    <ol aria-label="Level" className="grid grid-cols-5 gap-1">
      {levels.map((step) => (
        <li
          key={step}
          aria-current={step === level ? "step" : undefined}
          className={clsx("text-center text-sm", step === level ? "font-semibold" : "text-soft")}
        >
          <span className="mb-1 flex h-10 items-end">
            <Step {...{ step, level }} />
          </span>
          {looks[step].name}
        </li>
      ))}
    </ol>
  );
}

export function RuleLink({ name }: { name: string }): ReactNode {
  return (
    <Link href={ruleUrl(name)} prefetch={false} className="link">
      <Text>{name}</Text>
    </Link>
  );
}

const mostNamed = 5;

/** The rules or the route behind a level. */
export function HeldBy({ level, rules, barrier }: Omit<Place, "regressions">): ReactNode {
  if (barrier?.kind === "route") {
    return (
      <>
        The route{" "}
        <Link href={routesUrl} prefetch={false} className="link">
          <Text>{barrier.name}</Text>
        </Link>{" "}
        sends all of it to people.
      </>
    );
  }
  if (barrier) {
    return (
      <>
        The rule <RuleLink name={barrier.name} />{" "}
        {level === "denied" ? "denies all of it" : "sends all of it to people"}.
      </>
    );
  }
  if (rules.length === 0) return "No rule in force allows it.";
  return (
    <>
      By{" "}
      {rules.slice(0, mostNamed).map((name, index) => (
        <Fragment key={name}>
          {index > 0 && ", "}
          <RuleLink name={name} />
        </Fragment>
      ))}
      {rules.length > mostNamed && ` and ${rules.length - mostNamed} more`}.
    </>
  );
}
