import type { ReactNode } from "react";
import type { Severity } from "@/lib/gate/incident-words";
import { defaultReview, defaultStop } from "@/lib/gate/rule";
import { describeDuration } from "@/lib/gate/rule-words";
import type { RuleInput } from "@/lib/rules/rule-input";
import { DurationInput } from "../../action-types/duration-input";
import { PathInput } from "../../conditions/path-input";
import { Choice } from "../../ui/field";
import { ListInput } from "../../ui/list-input";
import { noted, within, type Editing } from "../../ui/mistakes";
import { Options } from "../../ui/options";
import { keyOf } from "./draft";
import { NumberInput } from "./number-input";
import { Remarks } from "./remarks";

const incidentWords: Record<Severity, string> = {
  minor: "Any",
  major: "Major or severe",
  severe: "Severe",
};

export function UnusualInput({
  value,
  mistakes,
  onChange,
}: Editing<RuleInput["unusual"]>): ReactNode {
  return (
    <>
      <Choice
        checked={value !== undefined}
        onChange={({ target }) => onChange(target.checked ? { field: "", times: 3 } : undefined)}
      >
        Ask about an amount far above any that a person has approved
      </Choice>
      {value && (
        <div className="grid grid-cols-1 gap-3 pl-6 sm:grid-cols-2">
          <PathInput
            label="Amount to watch"
            under={["params.", "facts."]}
            value={value.field}
            onPath={(field) => onChange({ ...value, field })}
            {...noted(within(mistakes, "field"))}
          />
          <NumberInput
            label="Times the largest approved"
            value={value.times}
            mistakes={within(mistakes, "times")}
            onChange={(times = NaN) => onChange({ ...value, times })}
          />
        </div>
      )}
    </>
  );
}

/** An empty list is a limit too: it admits no parameters at all. */
export function OnlyParamsInput({
  value,
  mistakes,
  onChange,
  known,
}: Editing<RuleInput["onlyParams"]> & { known: string[] }): ReactNode {
  const params = known.filter((path) => path.startsWith("params."));
  return (
    <>
      <Choice
        checked={value !== undefined}
        onChange={({ target }) => onChange(target.checked ? params : undefined)}
      >
        Ask about a call that has a parameter that is not listed
      </Choice>
      {value && (
        <div className="pl-6 [&_textarea]:field-sizing-content">
          <ListInput
            label="Listed parameters"
            items={value}
            onItems={onChange}
            {...noted(mistakes, "One to a line, such as params.amount.")}
          />
        </div>
      )}
    </>
  );
}

/** How often an allow rule is reviewed, and what stops it before then. */
export function UpkeepInputs(draft: Editing<RuleInput>): ReactNode {
  const stop = { ...keyOf(draft, "stopAfter"), value: draft.value.stopAfter ?? {} };
  const incident = keyOf(stop, "incident");
  return (
    <>
      <DurationInput
        label="Review every"
        hint={`Empty: ${describeDuration(defaultReview)}. Unreviewed, it stops allowing.`}
        {...keyOf(draft, "reviewEvery")}
      />
      <fieldset className="grid min-w-0 grid-cols-1 gap-x-3 gap-y-2 sm:grid-cols-3">
        <legend className="mb-1 text-sm text-soft">
          It stops when, since its last review, it reaches any one of these.
        </legend>
        <NumberInput
          label="Failures"
          placeholder={String(defaultStop.failures)}
          {...keyOf(stop, "failures")}
        />
        <NumberInput
          label="Unknown outcomes"
          placeholder={String(defaultStop.unknown)}
          {...keyOf(stop, "unknown")}
        />
        <Options
          label="An incident"

          words={incidentWords}
          value={incident.value ?? defaultStop.incident}
          onPick={incident.onChange}
        />
      </fieldset>
      <Remarks mistakes={stop.mistakes} />
    </>
  );
}
