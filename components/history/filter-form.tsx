"use client";

import { ListFilter } from "lucide-react";
import { useRouter } from "next/navigation";
import { useId, useState, useTransition, type ReactNode } from "react";
import { statuses } from "@/lib/gate/proposal";
import type { Choices } from "@/lib/history/choices";
import type { Filter, View } from "@/lib/history/filter";
import { historyUrl } from "@/lib/history/history-url";
import { decisionWords } from "../decisions/words";
import { lookOf } from "../packet/status";
import { Button, ButtonLink } from "../ui/button";
import { Input, Select } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { MomentInput } from "./moment-input";

type Draft = Partial<Record<keyof Filter, string>>;

const views: Record<View, string> = {
  unresolved: "Unresolved outcomes",
  refused: "Refused redemptions",
  "too-late": "Too-late revocations",
  incidents: "Later had incidents",
};

const fixed = {
  decision: [
    ...Object.entries(decisionWords).map(([value, { name }]) => ({ value, name })),
    { value: "allowed_by_rule", name: "Allowed by a rule" },
    { value: "denied_by_rule", name: "Denied by a rule" },
  ],
  outcome: statuses.map((value) => ({ value, name: lookOf(value)[0] })),
};

const folded = [
  "from",
  "to",
  "agent",
  "person",
  "type",
  "target",
  "environment",
  "decision",
  "rule",
  "outcome",
] as const;

/** Only what the form has a field for, so that sending it again mends a wrong address. */
const known = (given: Draft): Draft =>
  Object.fromEntries((["q", "view", ...folded] as const).map((name) => [name, given[name]]));

export function FilterForm({ given, choices }: { given: Draft; choices: Choices }): ReactNode {
  const inUse = folded.filter((name) => given[name]).length;
  const [draft, setDraft] = useState(() => known(given));
  const [open, setOpen] = useState(inUse > 0);
  const [router, [busy, start], panel] = [useRouter(), useTransition(), useId()];
  const set = (name: keyof Draft, value: string): void => setDraft({ ...draft, [name]: value });
  const bound = (name: keyof Draft) => ({
    value: draft[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) => set(name, target.value),
  });

  function choice(name: keyof Choices | keyof typeof fixed, label: string): ReactNode {
    const [options, chosen] = [{ ...choices, ...fixed }[name], given[name]];
    return (
      <Select label={label} {...bound(name)}>
        <option value="">Any</option>
        {chosen && !options.some(({ value }) => value === chosen) && <option>{chosen}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.name}
          </option>
        ))}
      </Select>
    );
  }

  return (
    <search className="grid grid-cols-1 gap-3">
      <Form
        onSend={() => start(() => router.push(historyUrl(draft)))}
        className="grid grid-cols-1 gap-3"
      >
        <div className="flex flex-wrap items-end gap-2">
          <Input
            type="search"
            label="Words"
            placeholder="From the sentence, type or target"
            className="flex-1 max-md:basis-full"
            {...bound("q")}
          />
          <Submit busy={busy}>Search</Submit>
          <Button aria-expanded={open} aria-controls={panel} onClick={() => setOpen(!open)}>
            <ListFilter aria-hidden /> Filters{inUse > 0 && ` (${inUse})`}
          </Button>
          {Object.values(given).some(Boolean) && <ButtonLink href="/history">Clear</ButtonLink>}
        </div>
        <div id={panel} hidden={!open} className="grid grid-cols-2 gap-3 lg:grid-cols-4">
          {choice("agent", "Agent")}
          {choice("type", "Type")}
          <Input label="Target" placeholder="Its whole id" {...bound("target")} />
          {choice("environment", "Environment")}
          {choice("person", "Person")}
          {choice("decision", "Decision")}
          {choice("rule", "Rule")}
          {choice("outcome", "Outcome")}
          <MomentInput label="From" at={given.from} onPick={(at) => set("from", at)} />
          <MomentInput label="Before" at={given.to} onPick={(at) => set("to", at)} />
          <Submit
            busy={busy}
            look="plain"
            className="self-end max-lg:col-span-2 lg:justify-self-start"
          >
            Apply filters
          </Submit>
        </div>
      </Form>
      <nav aria-label="Ready views" className="flex flex-wrap gap-2">
        {Object.entries(views).map(([view, name]) => {
          const isOn = given.view === view;
          return (
            <ButtonLink
              key={view}
              small
              prefetch={false}
              look={isOn ? "primary" : "plain"}
              aria-current={isOn}
              href={historyUrl({ ...known(given), view: isOn ? undefined : view })}
            >
              {name}
            </ButtonLink>
          );
        })}
      </nav>
    </search>
  );
}
