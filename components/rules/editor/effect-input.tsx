import type { ReactNode } from "react";
import type { RuleInput } from "@/lib/rules/rule-input";
import { Choice, Choices } from "../../ui/field";
import type { Editing } from "../../ui/mistakes";

const options: [words: string, Pick<RuleInput, "effect" | "mode">][] = [
  ["Allow", { effect: "allow" }],
  ["Allow a dry run", { effect: "allow", mode: "dry_run" }],
  ["Allow a draft", { effect: "allow", mode: "draft" }],
  ["Ask", { effect: "ask" }],
  ["Deny", { effect: "deny" }],
];

/** `expiry` is what a rule gets when it turns into one that allows. */
export function EffectInput({
  value: draft,
  onChange,
  expiry,
}: Editing<RuleInput> & { expiry: string }): ReactNode {
  const wasAllow = draft.effect === "allow";
  // An allow rule's expiry must not pass unnoticed to a denial, which would then lapse.
  const expiryFor = (effect: RuleInput["effect"]): string | undefined =>
    effect === "allow" ? (draft.expires ?? expiry) : wasAllow ? undefined : draft.expires;
  return (
    <Choices
      legend="Effect"
      className="flex flex-wrap gap-1.5 *:rounded-lg *:border *:px-2.5 *:py-1.5 *:has-checked:border-accent *:has-checked:bg-accent-wash"
    >
      {options.map(([words, { effect, mode }]) => (
        <Choice
          key={words}
          type="radio"
          name="effect"
          checked={
            draft.effect === effect && (!wasAllow || (draft.mode ?? "live") === (mode ?? "live"))
          }
          onChange={() => onChange({ ...draft, effect, mode, expires: expiryFor(effect) })}
        >
          {words}
        </Choice>
      ))}
    </Choices>
  );
}
