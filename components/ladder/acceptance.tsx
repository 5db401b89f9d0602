"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { acceptSuggestionAction } from "@/app/(signed-in)/insights/ladder/actions";
import type { RungName, Suggestion } from "@/lib/insights/ladder/rung";
import { BacktestPane } from "../rules/backtest/backtest-pane";
import { useBacktest, type News } from "../rules/backtest/use-backtest";
import { headlineOf } from "../rules/backtest/words";
import { editRuleUrl } from "../rules/rule-url";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Notice, Problem } from "../ui/notice";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";
import { counted } from "../ui/words";

/** The backtest, which runs unasked, and the owner's answer to it. */
export function Acceptance({
  rung,
  draft,
  basedOn,
}: { rung: RungName } & Pick<Suggestion, "draft" | "basedOn">): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const disabled = !useHydrated();
  const { open, close, opener } = usePanels<"accept" | "adjust">();
  const backtest = useBacktest({ draft, basedOn });
  const { news, days } = backtest;
  const start = useEffectEvent(backtest.start);
  const drafted = JSON.stringify([draft, basedOn]);
  useEffect(() => void start(), [drafted, days]);
  return (
    <>
      <BacktestPane backtest={backtest} onRun={() => void backtest.start()} />
      <Problem>{news && "mistakes" in news ? news.mistakes[0]?.message : undefined}</Problem>
      <div className="flex flex-wrap gap-2 border-t pt-4">
        <Button look="primary" disabled={disabled} {...opener("accept")}>
          Accept
        </Button>
        <Button disabled={disabled} {...opener("adjust")}>
          Adjust it first
        </Button>
      </div>
      {open === "accept" && (
        <ConfirmForm
          confirm="Confirm the rule"
          send={() => acceptSuggestionAction({ ...rung, draft, basedOn })}
          onDone={(name) => toast(`The rule ${name} is in force.`)}
          onClose={close}
        >
          <p>From now on, calls within these limits run with nobody asked.</p>
          <Recap news={news} />
        </ConfirmForm>
      )}
      {open === "adjust" && (
        <ConfirmForm
          confirm="Save it disabled, and edit"
          send={() =>
            acceptSuggestionAction({ ...rung, draft: { ...draft, enabled: false }, basedOn })
          }
          onDone={(name) => router.push(editRuleUrl(name))}
          onClose={close}
        >
          <p>
            The rule is saved disabled{basedOn > 0 && ", in place of the present one,"} and opens in
            the editor. It allows nothing until you enable it.
          </p>
        </ConfirmForm>
      )}
    </>
  );
}

function Recap({ news }: { news?: News }): ReactNode {
  if (!news || !("report" in news))
    return <Notice tone="warn">The backtest has not finished.</Notice>;
  const against = news.report.conflicts.count + news.report.nearConflicts.count;
  return against > 0 ? (
    <Notice tone="warn">
      The backtest found {counted(against, "case")} against it, listed above.
    </Notice>
  ) : (
    <p className="text-soft">{headlineOf(news.report)}</p>
  );
}
