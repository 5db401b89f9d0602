import type { ReactNode } from "react";
import type { RouteDefinition } from "@/lib/gate/route";
import { fourEyesWords, freshSignInWords, stepUpWords } from "@/lib/gate/route-words";
import type { OpenedRoute } from "@/lib/policy/route-draft";
import { DurationInput } from "../action-types/duration-input";
import { keyOf } from "../rules/editor/draft";
import { NumberInput } from "../rules/editor/number-input";
import { Remarks } from "../rules/editor/remarks";
import { Choice, Choices, Select } from "../ui/field";
import { noted, type Editing } from "../ui/mistakes";

type Props = Editing<RouteDefinition> & Pick<OpenedRoute, "choices">;

const nobody = { team: undefined, person: undefined, actedFor: undefined };
const kinds = [
  ["team", "A team", ""],
  ["person", "One person", ""],
  ["actedFor", "The person that the agent acts for", true],
] as const;

/** Who is asked, how many of them, and who else if they are slow. */
export function DeciderInputs({ choices, ...draft }: Props): ReactNode {
  const { value: route, onChange } = draft;
  const noTeams =
    choices.teams.length === 0 ? "There is no team yet. Put people in one first." : undefined;
  const escalation = route.escalate && { ...keyOf(draft, "escalate"), value: route.escalate };
  const given = (key: (typeof kinds)[number][0]): boolean => (route[key] ?? false) !== false;
  return (
    <>
      <Choices legend="Ask" className="flex flex-wrap gap-x-5 gap-y-1">
        {kinds.map(([key, words, start]) => (
          <Choice
            key={key}
            type="radio"
            name="decider"
            checked={given(key)}
            onChange={() => onChange({ ...route, ...nobody, [key]: start })}
          >
            {words}
          </Choice>
        ))}
      </Choices>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {given("team") && (
          <NameSelect label="Team" hint={noTeams} known={choices.teams} {...keyOf(draft, "team")} />
        )}
        {given("person") && (
          <NameSelect label="Person" known={choices.reviewers} {...keyOf(draft, "person")} />
        )}
        {given("actedFor") && (
          <p className="text-soft">
            The reviewer whose email the agent gives as the person that it acts for. If there is
            none, an admin must reassign the proposal.
          </p>
        )}
        <NumberInput
          label="Approvals"
          placeholder="1"
          hint="Each by a different person."
          {...keyOf(draft, "approvals")}
        />
      </div>
      <Switch {...keyOf(draft, "fourEyes")}>{fourEyesWords}</Switch>
      <Switch
        {...keyOf(draft, "stepUp")}
        onChange={(stepUp) => onChange({ ...route, stepUp, allowFreshSignIn: undefined })}
      >
        {stepUpWords}
      </Switch>
      {route.stepUp && (
        <div className="pl-6">
          <Switch {...keyOf(draft, "allowFreshSignIn")}>{freshSignInWords}</Switch>
        </div>
      )}
      <Switch {...keyOf(draft, "allowRules")}>Let a rule allow it without asking anyone.</Switch>
      <Choice
        checked={escalation !== undefined}
        onChange={({ target }) =>
          onChange({ ...route, escalate: target.checked ? { after: "4h", team: "" } : undefined })
        }
      >
        Escalate: ask another team too if it is still pending.
      </Choice>
      {escalation && (
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
          <NameSelect
            label="Escalate to"
            hint={noTeams}
            known={choices.teams}
            {...keyOf(escalation, "team")}
          />
          <DurationInput
            label="After"
            hint="From the proposal."
            {...keyOf(escalation, "after")}
            onChange={(after = "") => escalation.onChange({ ...escalation.value, after })}
          />
        </div>
      )}
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <DurationInput
          label="Remind every"
          hint="Empty: no reminders."
          {...keyOf(draft, "remindEvery")}
        />
      </div>
    </>
  );
}

/** A name that is no longer known stays on offer, so that opening a route changes nothing. */
function NameSelect({
  label,
  hint,
  known,
  value = "",
  mistakes,
  onChange,
}: Omit<Editing<string>, "value"> & {
  value?: string;
  label: string;
  hint?: string;
  known: string[];
}): ReactNode {
  return (
    <Select
      label={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      {...noted(mistakes, hint)}
    >
      {[...new Set(["", ...known, value])].map((name) => (
        <option key={name} value={name}>
          {name || "Choose…"}
        </option>
      ))}
    </Select>
  );
}

function Switch({
  value = false,
  mistakes,
  onChange,
  children,
}: Editing<boolean | undefined> & { children: string }): ReactNode {
  return (
    <>
      <Choice checked={value} onChange={({ target }) => onChange(target.checked || undefined)}>
        {children}
      </Choice>
      <Remarks mistakes={mistakes} />
    </>
  );
}
