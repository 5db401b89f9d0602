import type { ReactNode } from "react";
import { defaultReview, defaultSpotCheck } from "@/lib/gate/rule";
import { describeDuration, describeStop } from "@/lib/gate/rule-words";
import type { Advice } from "@/lib/policy/advise-rule";
import type { OpenedRule } from "@/lib/policy/open-rule";
import type { RuleInput } from "@/lib/rules/rule-input";
import { actionPaths, KnownPaths } from "../../conditions/path-input";
import { Disclosure } from "../../ui/disclosure";
import { Choice, Input, Select, TextArea } from "../../ui/field";
import { noted, type Editing } from "../../ui/mistakes";
import { Part } from "../../ui/part";
import { BudgetList } from "./budget-list";
import { asList, keyOf, matchOf, suggestedName } from "./draft";
import { EffectInput } from "./effect-input";
import { ExpiryInput } from "./expiry-input";
import { OnlyParamsInput, UnusualInput, UpkeepInputs } from "./limit-inputs";
import { Loosenings } from "./loosenings";
import { ConditionInputs, ReachInputs } from "./match-inputs";
import { NumberInput } from "./number-input";
import { PinInput } from "./pin-input";

type Props = Editing<RuleInput> & { opened: OpenedRule };

const reasonHints = {
  allow: "For whoever reviews this rule later.",
  ask: "The reviewer is told this.",
  deny: "The agent is told this.",
};

/** Everything that a policy file can say of a rule. */
export function RuleForm({ opened, advice, ...draft }: Props & { advice: Advice }): ReactNode {
  const { effect } = draft.value;
  const { pinned, choices, usualExpiry } = opened;
  const pin = keyOf(draft, "pin");
  return (
    <KnownPaths value={[...advice.paths, ...actionPaths]}>
      {pinned && (
        <Loosenings {...pinned} {...asList(keyOf(draft, "when"))}>
          <Choice
            checked={pin.value === undefined}
            onChange={({ target }) => pin.onChange(target.checked ? undefined : opened.draft.pin)}
          >
            Any profile and key, not only this call’s
          </Choice>
        </Loosenings>
      )}
      <Part title="What it does">
        <EffectInput {...draft} expiry={opened.draft.expires ?? usualExpiry} />
        <ReachInputs {...matchOf(draft)} choices={choices} />
      </Part>
      <Part title="When" lead="All must hold. If one cannot be checked, a person is asked.">
        <ConditionInputs
          {...matchOf(draft)}
          currency={effect === "allow" ? advice.currency : undefined}
        />
        {effect === "ask" && <UnusualInput {...keyOf(draft, "unusual")} />}
      </Part>
      {effect === "allow" && (
        <Part title="Limits" lead="Past a limit, a person is asked and told why.">
          <BudgetList {...asList(keyOf(draft, "budget"))} />
          <UnusualInput {...keyOf(draft, "unusual")} />
          <OnlyParamsInput {...keyOf(draft, "onlyParams")} known={advice.paths} />
          <PinInput {...pin} first={opened.draft.pin} advice={advice.pins} />
        </Part>
      )}
      <Part title="Terms">
        <TermInputs {...draft} opened={opened} />
      </Part>
    </KnownPaths>
  );
}

function TermInputs({ opened, ...draft }: Props): ReactNode {
  const { effect, reviewEvery = defaultReview } = draft.value;
  const name = keyOf(draft, "name");
  const owner = keyOf(draft, "owner");
  const reason = keyOf(draft, "reason");
  const first = opened.draft.owner ?? "";
  return (
    <>
      {opened.version === 0 && (
        <Input
          label="Name"
          placeholder={suggestedName(draft.value)}
          autoComplete="off"
          value={name.value}
          onChange={({ target }) => name.onChange(target.value)}
          {...noted(name.mistakes, "Packets and history call it this. It cannot be changed later.")}
        />
      )}
      <ExpiryInput
        hint={effect === "allow" ? "In your time zone." : "In your time zone. Empty: never."}
        {...keyOf(draft, "expires")}
      />
      <Select
        label="Owner"
        value={owner.value ?? ""}
        onChange={({ target }) => owner.onChange(target.value || undefined)}
        {...noted(owner.mistakes, "Is told when the rule needs attention.")}
      >
        {[...new Set([first, ...opened.choices.owners])].map((one) => (
          <option key={one} value={one}>
            {one || "The admins"}
          </option>
        ))}
      </Select>
      <TextArea
        label="Reason"
        value={reason.value ?? ""}
        onChange={({ target }) => reason.onChange(target.value || undefined)}
        {...noted(reason.mistakes, `Optional. ${reasonHints[effect]}`)}
      />
      {effect === "allow" && (
        <NumberInput
          label="Spot-check one use in"
          placeholder={String(defaultSpotCheck)}
          hint="A person looks at these afterwards, in the inbox. 0 checks none."
          {...keyOf(draft, "spotCheckEvery")}
        />
      )}
      {effect === "allow" && (
        <Disclosure
          summary={`Reviewed every ${describeDuration(reviewEvery).replace(/^1 /, "")}. Stops after ${describeStop(draft.value)}.`}
        >
          <UpkeepInputs {...draft} />
        </Disclosure>
      )}
    </>
  );
}
