import Link from "next/link";
import type { ReactNode } from "react";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import { LongText } from "../ui/folded";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { Gauges } from "./gauges";
import { RuleControls } from "./rule-controls";
import { RuleTags } from "./rule-tags";
import { ruleUrl } from "./rule-url";
import { Trouble } from "./trouble";
import { usesInWords } from "./words";

export function RuleRow({ rule }: { rule: RuleSummary }): ReactNode {
  const { name, effect, state, regression, owner, reviewBy, expires, gauges } = rule;
  const isRetired = rule.group === "retired";
  return (
    <li
      aria-label={name}
      className="grid grid-cols-1 gap-x-6 gap-y-2 px-4 py-3 lg:grid-cols-[minmax(0,1fr)_auto]"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="min-w-0 font-semibold">
          <Link href={ruleUrl(name)} prefetch={false} className="link">
            <Text>{name}</Text>
          </Link>
        </h3>
        <RuleTags {...rule} />
      </div>
      {rule.editable && (
        <div className="max-lg:order-last">
          <RuleControls {...{ name, effect, state, regression }} />
        </div>
      )}
      <div className="col-span-full grid grid-cols-1 gap-2">
        <LongText first={400}>{rule.sentence}</LongText>
        {!isRetired && <Trouble {...rule} />}
        {!rule.lapse && gauges.length > 0 && (
          <div className="grid grid-cols-1 gap-x-6 gap-y-2 sm:grid-cols-2 xl:grid-cols-3">
            <Gauges gauges={gauges} />
          </div>
        )}
        <p className="text-sm text-soft">
          Owned by <Text>{owner ?? "the admins"}</Text>
          {effect !== "ask" && ` · ${usesInWords(rule)}`}
          {reviewBy && !isRetired && state !== "expired" && (
            <>
              {" · "}review by <Time at={reviewBy} />
            </>
          )}
          {expires && (
            <>
              {" · "}
              {state === "expired" ? "expired" : "expires"} <Time at={expires} />
            </>
          )}
        </p>
      </div>
    </li>
  );
}
