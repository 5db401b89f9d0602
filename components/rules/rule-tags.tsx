import { Ban, Check, CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import type { State } from "@/lib/rules/health";
import { Tag } from "../ui/tag";
import type { Tone } from "../ui/tone";

const effects = {
  allow: ["Allow", Check],
  ask: ["Ask", CircleHelp],
  deny: ["Deny", Ban],
} as const;

const states: Record<State, [name: string, tone: Tone]> = {
  live: ["Live", "good"],
  due: ["Review due", "warn"],
  overdue: ["Overdue", "bad"],
  stopped: ["Stopped", "bad"],
  ownerless: ["Ownerless", "bad"],
  expired: ["Expired", "warn"],
  disabled: ["Disabled", "plain"],
};

export function RuleTags({ effect, state, group, regression }: RuleSummary): ReactNode {
  const [[effectName, Icon], [stateName, tone]] = [effects[effect], states[state]];
  return (
    <>
      <Tag>
        <Icon aria-hidden /> {effectName}
      </Tag>
      <Tag tone={group === "retired" ? "plain" : tone}>{stateName}</Tag>
      {regression?.cause === "profile" && <Tag tone="warn">Agent changed</Tag>}
    </>
  );
}
