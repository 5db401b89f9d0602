import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Impact } from "@/lib/gate/action-type";
import { describeCondition, type Condition } from "@/lib/gate/condition-words";
import type { Match } from "@/lib/gate/rule";
import type { OpenedRule } from "@/lib/policy/open-rule";
import { ConditionList } from "../../conditions/condition-list";
import { Button } from "../../ui/button";
import { Disclosure } from "../../ui/disclosure";
import { Choice, Choices } from "../../ui/field";
import { ListInput } from "../../ui/list-input";
import { noted, type Editing } from "../../ui/mistakes";
import { Notice } from "../../ui/notice";
import { Text } from "../../ui/text";
import { asList, keyOf } from "./draft";
import { NamesInput } from "./names-input";
import { Remarks } from "./remarks";

const impactWords: [Impact, string][] = [
  ["read", "Only reads"],
  ["reversible", "Can be undone"],
  ["irreversible", "Cannot be undone"],
];

/** Which agents' calls, of which types, a rule or a route is about. */
export function ReachInputs({
  choices,
  ...draft
}: Editing<Match> & { choices: Omit<OpenedRule["choices"], "owners"> }): ReactNode {
  const impact = asList(keyOf(draft, "impact"));
  const people = asList(keyOf(draft, "onBehalfOf"));
  const tags = asList(keyOf(draft, "tag"));
  return (
    <>
      <NamesInput
        label="Agents"
        hint={choices.anyAgent ? "Empty: every agent." : "One or more of your own."}
        known={choices.agents}
        {...asList(keyOf(draft, "agent"))}
      />
      <NamesInput
        label="Action types"
        hint="Such as billing.refund, or billing.* for all that start so. Empty: every type."
        known={choices.types}
        {...asList(keyOf(draft, "type"))}
      />
      <NamesInput
        label="Environments"
        hint="Empty: every environment."
        known={[]}
        {...asList(keyOf(draft, "environment"))}
      />
      <Disclosure
        summary="By impact, tag or person acted for"
        open={[impact, tags, people].some(({ value }) => value.length > 0)}
      >
        <Choices legend="Impact" className="flex flex-wrap gap-x-4">
          {impactWords.map(([one, words]) => (
            <Choice
              key={one}
              checked={impact.value.includes(one)}
              onChange={({ target }) =>
                impact.onChange(
                  target.checked ? [...impact.value, one] : impact.value.filter((it) => it !== one),
                )
              }
            >
              {words}
            </Choice>
          ))}
        </Choices>
        <NamesInput label="Tags" hint="Any one of them is enough." known={choices.tags} {...tags} />
        <ListInput
          label="On behalf of"
          items={people.value}
          onItems={people.onChange}
          {...noted(people.mistakes, "One to a line, in which * stands for any characters.")}
        />
      </Disclosure>
    </>
  );
}

/** What must hold of a call, and what must not. `currency` is a condition to offer. */
export function ConditionInputs({
  currency,
  ...draft
}: Editing<Match> & { currency?: Condition }): ReactNode {
  const when = asList(keyOf(draft, "when"));
  const unless = asList(keyOf(draft, "unless"));
  const isOffered =
    currency &&
    !when.value.some((one) => one.field === currency.field && one.value === currency.value);
  return (
    <>
      <ConditionList folds {...when} />
      {isOffered ? (
        <Notice tone="warn">
          <p>A limit on money needs its currency, since 50 dollars are not 50 dinars.</p>
          <Button
            small
            data-mistake
            className="mt-1.5 text-left whitespace-normal! text-ink"
            onClick={() => when.onChange([...when.value, currency])}
          >
            <Plus aria-hidden /> <Text>{`Require that ${describeCondition(currency)}`}</Text>
          </Button>
        </Notice>
      ) : (
        <Remarks mistakes={when.mistakes} />
      )}
      {unless.value.length > 0 && (
        <h3 className="text-sm font-semibold">Unless any of these holds</h3>
      )}
      <ConditionList folds noun="exclusion" {...unless} />
      <Remarks mistakes={unless.mistakes} />
    </>
  );
}
