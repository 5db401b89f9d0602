"use client";

import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { adviseOnRuleAction } from "@/app/(signed-in)/rules/actions";
import type { Mistake } from "@/lib/action-types/mistakes";
import { valueAt } from "@/lib/gate/path";
import { describeRule } from "@/lib/gate/rule-words";
import type { Advice } from "@/lib/policy/advise-rule";
import type { OpenedRule } from "@/lib/policy/open-rule";
import type { RuleInput } from "@/lib/rules/rule-input";
import { useKeptDraft } from "../../action-types/use-kept-draft";
import { Button } from "../../ui/button";
import { Notice, Problem } from "../../ui/notice";
import { Text } from "../../ui/text";
import { useHydrated } from "../../ui/use-hydrated";
import { counted } from "../../ui/words";
import { BackLink } from "../back-link";
import { BacktestPane } from "../backtest/backtest-pane";
import { ruleUrl } from "../rule-url";
import { pinsOf, ruleOf, withGaps } from "./draft";
import { ReadBack } from "./read-back";
import { RuleForm } from "./rule-form";
import { useAdvice } from "./use-advice";
import { useSaving } from "./use-saving";

interface Props {
  opened: OpenedRule;
  advice: Advice;
  /** The key under which this tab keeps unsaved work. */
  keptAs: string;
}

/** Starts afresh in the browser, which alone knows of unsaved work. */
export function Editor(props: Props): ReactNode {
  const isLive = useHydrated();
  return <Workbench key={String(isLive)} {...props} isLive={isLive} />;
}

function Workbench({
  opened,
  advice: first,
  keptAs,
  isLive,
}: Props & { isLive: boolean }): ReactNode {
  const [kept, keep] = useKeptDraft<RuleInput>(isLive ? keptAs : undefined);
  const { draft, basedOn } = kept ?? { draft: opened.draft, basedOn: opened.version };
  const work = useMemo(() => ({ draft: ruleOf(draft), basedOn }), [draft, basedOn]);
  const advice = useAdvice(adviseOnRuleAction, work, first);
  const { backtest, halt, busy, isTesting, problem, test, save, confirm } = useSaving(work, keep);
  const isChanged = JSON.stringify(draft) !== JSON.stringify(opened.draft);
  const rule = { ...work.draft, pin: pinsOf(work.draft.pin, advice.pins) };
  const sentence = describeRule(withGaps(rule), advice.type);
  const refusals = halt && "mistakes" in halt ? halt.mistakes : undefined;
  // A field that is still empty is no mistake until the draft is sent.
  const isFilled = ({ path }: Mistake): boolean => (valueAt(draft, path) ?? "") !== "";

  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (refusals)
      form.current?.querySelector<HTMLElement>("[aria-invalid], [data-mistake]")?.focus();
  }, [refusals]);

  /** From here the draft is its author's own, and a fresh drawing of the page does not replace it. */
  const sending = (send: () => void) => (): void => {
    keep({ draft, basedOn });
    send();
  };

  const [discarded, setDiscarded] = useState<typeof kept>();
  function toggleDiscard(): void {
    backtest.stop();
    keep(isChanged ? undefined : discarded);
    setDiscarded(isChanged ? kept : undefined);
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="relative grid min-h-0 flex-1 grid-cols-1 content-start overflow-y-auto xl:grid-cols-2 xl:grid-rows-1 xl:overflow-hidden">
        <div
          ref={form}
          className="relative grid min-w-0 grid-cols-1 content-start gap-5 p-4 md:px-9 md:py-6 xl:overflow-y-auto"
        >
          <Heading {...opened} />
          <fieldset
            disabled={!isLive}
            className="grid min-w-0 grid-cols-1 gap-5 **:aria-invalid:border-bad"
          >
            <RuleForm
              value={draft}
              mistakes={refusals ?? advice.mistakes.filter(isFilled)}
              onChange={(next) => busy || keep({ draft: next, basedOn })}
              {...{ opened, advice }}
            />
          </fieldset>
        </div>
        <div className="relative grid min-w-0 grid-cols-1 content-start gap-6 border-t bg-page p-4 xl:overflow-y-auto xl:border-t-0 xl:border-l xl:p-6">
          <ReadBack {...{ sentence, rule, advice }} before={opened.draft} />
          <BacktestPane
            backtest={backtest}
            onRun={sending(test)}
            onConfirm={halt && "unconfirmed" in halt ? confirm : undefined}
          />
        </div>
      </div>
      <footer className="grid grid-cols-1 gap-2 border-t px-4 py-3 md:px-9">
        {opened.version > basedOn ? (
          <Overtaken {...opened} onKeep={() => keep({ draft, basedOn: opened.version })} />
        ) : (
          <Problem>
            {refusals
              ? `${counted(refusals.length, "thing")} to fix first. ${refusals[0]?.message ?? ""}`
              : problem}
          </Problem>
        )}
        <a href="#words" className="line-clamp-2 text-sm font-medium xl:hidden">
          <Text>{sentence.slice(0, 300)}</Text>
        </a>
        <div className="flex items-center justify-end gap-2">
          <p className="mr-auto text-sm text-soft max-sm:hidden">
            Save runs the backtest first, and stops to show you anything against the rule.
          </p>
          {(isChanged || discarded) && (
            <Button onClick={toggleDiscard}>
              {isChanged ? "Discard changes" : "Undo discard"}
            </Button>
          )}
          {/* Not a form's submit button: Enter in a field must not put half a rule in force. */}
          <Button
            look="primary"
            disabled={!isLive}
            aria-disabled={busy || isTesting || undefined}
            className="min-w-20"
            onClick={sending(save)}
          >
            {isTesting ? "Backtesting…" : "Save"}
          </Button>
        </div>
      </footer>
    </div>
  );
}

function Heading({ draft: { name, effect }, version, disabled }: OpenedRule): ReactNode {
  return (
    <header className="grid grid-cols-1 gap-1">
      {version > 0 ? (
        <BackLink href={ruleUrl(name)}>Back to the rule</BackLink>
      ) : (
        <BackLink href="/rules">All rules</BackLink>
      )}
      <h1 className="text-xl font-semibold tracking-tight md:text-2xl">
        <Text>{version > 0 ? name : "New rule"}</Text>
      </h1>
      {version > 0 && (
        <p className="text-soft">
          A change makes version {version + 1}
          {effect === "allow" && ", counts as a review, and revokes unused grants"}.
          {disabled && " The rule stays disabled until you enable it."}
        </p>
      )}
    </header>
  );
}

function Overtaken({ draft, version, onKeep }: OpenedRule & { onKeep: () => void }): ReactNode {
  return (
    <Notice tone="warn" role="alert">
      <p>Version {version} was saved while you were editing. Your draft is still here.</p>
      <div className="mt-1 flex flex-wrap items-center gap-x-3 gap-y-1">
        <a href={ruleUrl(draft.name)} target="_blank" rel="noreferrer" className="link">
          See what changed
        </a>
        <Button small onClick={onKeep}>
          Keep my draft instead
        </Button>
      </div>
    </Notice>
  );
}
