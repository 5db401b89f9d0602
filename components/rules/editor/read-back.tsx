import type { ReactNode } from "react";
import { canonical } from "@/lib/gate/json";
import { listOf } from "@/lib/gate/rule";
import type { Advice } from "@/lib/policy/advise-rule";
import type { RuleInput } from "@/lib/rules/rule-input";
import { LongText } from "../../ui/folded";
import { Notice } from "../../ui/notice";
import { Time } from "../../ui/time";

function howPinLoosens(before: RuleInput, after: RuleInput): string | undefined {
  const [had, has] = [listOf(before.pin).map(canonical), listOf(after.pin).map(canonical)];
  if (had.length === 0) return undefined;
  if (has.length === 0) return "without its pin, it allows any profile and key";
  return has.every((pin) => had.includes(pin))
    ? undefined
    : "it allows a profile or a key that its pin did not";
}

/** The draft as its sentence, with what its author might not have meant. */
export function ReadBack({
  sentence,
  rule,
  before,
  advice,
}: {
  sentence: string;
  rule: RuleInput;
  /** As the editor opened it. */
  before: RuleInput;
  advice: Advice;
}): ReactNode {
  const { effect, type, impact, tag, when, budget, expires } = rule;
  const isWideOpen = effect === "allow" && !(type ?? impact ?? tag ?? when);
  const loosening = effect === "allow" && howPinLoosens(before, rule);
  return (
    <section id="words" aria-label="In plain words" className="grid scroll-mt-4 grid-cols-1 gap-2">
      <h2 className="text-sm font-semibold text-soft">In plain words</h2>
      <div className="grid grid-cols-1 gap-1.5 rounded-xl border bg-card p-4">
        <div className="text-lg font-medium">
          <LongText first={600}>{sentence}</LongText>
        </div>
        {expires && (
          <p className="text-soft">
            Until <Time at={expires} />.
          </p>
        )}
      </div>
      {isWideOpen && (
        <Notice tone="warn">
          This allows every type of action, even one that cannot be undone. Choose a type.
        </Notice>
      )}
      {effect === "allow" && !budget && (
        <Notice tone="warn">With no budget, nothing limits how often it allows.</Notice>
      )}
      {loosening && <Notice tone="warn">This loosens the rule: {loosening}.</Notice>}
      {advice.expired && <Notice tone="warn">That time has passed, so it would do nothing.</Notice>}
    </section>
  );
}
