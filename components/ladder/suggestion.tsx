import type { ReactNode } from "react";
import { describeStop } from "@/lib/gate/rule-words";
import { defaultSpotCheck } from "@/lib/gate/rule";
import type { Drift } from "@/lib/insights/ladder/drift";
import type { Suggestion } from "@/lib/insights/ladder/rung";
import { LongText } from "../ui/folded";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { allOf } from "../ui/words";
import { RuleLink } from "./level";

export function SuggestionView({
  suggestion: { draft, sentence, free, replaces },
  drift,
  children,
}: {
  suggestion: Suggestion;
  drift: Drift[];
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label="Suggested rule"
      className="grid grid-cols-1 gap-x-8 gap-y-5 rounded-xl border border-good p-4 lg:grid-cols-2"
    >
      <div className="grid grid-cols-1 content-start gap-3">
        <h2 className="text-lg font-semibold">Suggested rule</h2>
        <div className="text-lg">
          <LongText>{sentence}</LongText>
        </div>
        {free.length > 0 && (
          <Notice tone="warn">
            <b>
              It puts no limit on <Text>{allOf(free)}</Text>.
            </b>{" "}
            Adjust it first if that matters.
          </Notice>
        )}
        {drift.map(
          ({ name, earlier, later, drifted }, index) =>
            drifted && (
              <Notice key={index} tone="warn">
                <b>This work has drifted.</b> {name} went from {earlier} to {later}.
              </Notice>
            ),
        )}
        <ul className="grid list-disc gap-0.5 pl-5 text-sm text-soft">
          <li>
            It is pinned to the agent’s present profile and key. If either changes, people are asked
            again.
          </li>
          <li>
            It stops after {describeStop(draft)}, and expires on {draft.expires}.
          </li>
          <li>About one use in {defaultSpotCheck} is queued for a spot check.</li>
        </ul>
        {replaces && (
          <div className="grid grid-cols-1 gap-1 border-t pt-3 text-sm">
            <h3 className="font-semibold">
              It replaces <RuleLink name={draft.name} />, with any changes made to it
            </h3>
            <div className="text-soft">
              <LongText>{replaces}</LongText>
            </div>
          </div>
        )}
      </div>
      <div className="grid grid-cols-1 content-start gap-4">{children}</div>
    </section>
  );
}
