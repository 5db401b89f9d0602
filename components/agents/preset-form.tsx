"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { answerPresetAction } from "@/app/(signed-in)/agents/actions";
import type { PresetView } from "@/lib/policy/answer-preset";
import { ruleUrl } from "../rules/rule-url";
import { Button, ButtonLink } from "../ui/button";
import { Choice } from "../ui/field";
import { Notice, Problem } from "../ui/notice";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { counted } from "../ui/words";
import { OfferedRuleDetails, OfferedTypeDetails } from "./preset-items";

interface Item {
  name: string;
  details: ReactNode;
}

export function PresetForm({ preset }: { preset: PresetView }): ReactNode {
  const { agent, name, digest, status, described, lapsed } = preset;
  const router = useRouter();
  const { run, busy, problem } = useAction();
  const isOpen = status === "offered";
  // Replacing a rule would undo its owner's edits, so that takes a tick of their own.
  const [rules, setRules] = useState(
    preset.rules.filter(({ replaces }) => isOpen && !replaces).map(({ rule }) => rule.name),
  );
  const [actionTypes, setTypes] = useState(
    preset.actionTypes.filter(() => isOpen).map(({ type }) => type),
  );
  const answer = (chosen: { rules: string[]; actionTypes: string[] }): void =>
    run(
      () => answerPresetAction({ agent, name, digest, ...chosen }),
      () => router.refresh(),
    );
  const parts = [
    rules.length > 0 && counted(rules.length, "rule"),
    actionTypes.length > 0 && counted(actionTypes.length, "action type"),
  ].filter(Boolean);
  const isLeft = preset.rules.length + preset.actionTypes.length > 0;
  return (
    <fieldset disabled={!useHydrated() || busy} className="grid min-w-0 grid-cols-1 gap-6">
      {(!isOpen || !isLeft) && (
        <Notice
          tone={status === "accepted" && lapsed.length === 0 ? "good" : "plain"}
          role="status"
        >
          {!isOpen && <b>{status === "accepted" ? "Accepted. " : "Dismissed. "}</b>}
          {isLeft && "What is listed below is not in force."}
          {!isLeft &&
            (lapsed.length > 0 ? "Not all of it is in force." : "All that it offers is in place.")}
        </Notice>
      )}
      {lapsed.map((rule) => (
        <Notice key={rule.name} tone="plain">
          The rule{" "}
          <Link href={ruleUrl(rule.name)} prefetch={false} className="font-semibold link">
            <Text>{rule.name}</Text>
          </Link>{" "}
          is not in force: {rule.why}.
        </Notice>
      ))}
      <Items
        title="Rules"
        items={preset.rules.map((one) => ({
          name: one.rule.name,
          details: <OfferedRuleDetails {...one} />,
        }))}
        chosen={rules}
        onChange={setRules}
      />
      <Items
        title="Action types"
        lead="These shape the packets of every agent that uses them. A type marked “read” is taken to change nothing."
        items={preset.actionTypes.map((one) => ({
          name: one.type,
          details: <OfferedTypeDetails {...one} />,
        }))}
        chosen={actionTypes}
        onChange={setTypes}
      />
      {isOpen && described.length > 0 && (
        <p className="text-sm text-soft">
          Already described, and left as they are: <Text>{described.join(", ")}</Text>.
        </p>
      )}
      <div className="sticky bottom-0 grid gap-2 border-t bg-card py-3">
        <Problem>{problem}</Problem>
        <div className="flex flex-wrap gap-2">
          {isLeft && (
            <Button
              look="primary"
              disabled={parts.length === 0}
              onClick={() => answer({ rules, actionTypes })}
            >
              Accept {parts.join(" and ")}
            </Button>
          )}
          {isOpen ? (
            <Button onClick={() => answer({ rules: [], actionTypes: [] })}>Dismiss</Button>
          ) : (
            <ButtonLink href="/rules">See the rules</ButtonLink>
          )}
        </div>
      </div>
    </fieldset>
  );
}

function Items({
  title,
  lead,
  items,
  chosen,
  onChange,
}: {
  title: string;
  lead?: string;
  items: Item[];
  chosen: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      {lead && <p className="text-sm text-soft">{lead}</p>}
      <ul
        aria-label={title}
        className="divide-y divide-dashed rounded-xl border border-dashed border-edge"
      >
        {items.map(({ name, details }) => (
          <li key={name} className="grid grid-cols-1 gap-1 px-4 py-3">
            <Choice
              checked={chosen.includes(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, name] : chosen.filter((one) => one !== name))
              }
            >
              <b className="font-semibold">
                <Text>{name}</Text>
              </b>
            </Choice>
            <div className="grid grid-cols-1 gap-1 pl-6">{details}</div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
