import type { ReactNode } from "react";
import { listOf } from "@/lib/gate/rule";
import { describePin } from "@/lib/gate/rule-words";
import type { PinAdvice } from "@/lib/policy/pins";
import type { RuleInput } from "@/lib/rules/rule-input";
import { Button } from "../../ui/button";
import { Choice } from "../../ui/field";
import type { Editing } from "../../ui/mistakes";
import { Notice } from "../../ui/notice";
import { Text } from "../../ui/text";
import { allOf } from "../../ui/words";
import { PinList } from "../pin-list";
import { pinsOf } from "./draft";
import { Remarks } from "./remarks";

interface Props extends Editing<RuleInput["pin"]> {
  /** The pin that the form opened with, which ticking the box again brings back. */
  first: RuleInput["pin"];
  advice: PinAdvice;
}

export function PinInput({ value, mistakes, onChange, first, advice }: Props): ReactNode {
  const pins = pinsOf(value, advice);
  const follows = listOf(value).length === 0;
  return (
    <>
      <Choice
        checked={value !== undefined}
        onChange={({ target }) => onChange(target.checked ? (first ?? []) : undefined)}
      >
        Pin it to the agent’s profile and key
      </Choice>
      <div className="grid grid-cols-1 gap-2 pl-6">
        <p className="text-sm text-soft">
          {value === undefined
            ? "Unpinned, it goes on allowing after the agent’s model, tools or key change."
            : pins.length > 0
              ? "A person is asked about a call with any other, and after a severe incident."
              : whyNoPin(advice)}
        </p>
        {pins.length > 0 && <PinList pins={pins.map((pin) => describePin(pin, advice.hints))} />}
        {follows && pins.length > 0 && advice.unseen.length > 0 && (
          <Notice tone="warn">
            You can see no such call from <Text>{allOf(advice.unseen)}</Text> yet, so a person is
            asked about those until you pin the rule again.
          </Notice>
        )}
        {!follows && advice.outdated && (
          <Notice tone="warn">
            <p>This does not cover the agent as it is now, so a person is asked.</p>
            <Button small className="mt-1.5 text-ink" onClick={() => onChange([])}>
              Pin to the agent as it is now
            </Button>
          </Notice>
        )}
        <Remarks mistakes={mistakes} />
      </div>
    </>
  );
}

function whyNoPin({ unseen }: PinAdvice): string {
  return unseen.length > 0
    ? `You can see no such call from ${allOf(unseen)} yet, so it is saved unpinned. Edit it after the first call to pin it.`
    : "It names no agent, so it is saved unpinned.";
}
