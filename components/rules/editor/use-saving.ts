import { useRouter } from "next/navigation";
import { useState } from "react";
import { saveRuleAction } from "@/app/(signed-in)/rules/actions";
import type { Mistake } from "@/lib/action-types/mistakes";
import type { Work } from "@/lib/policy/rule-draft";
import { useToast } from "../../shell/toasts";
import { useAction } from "../../ui/use-action";
import { useBacktest, type Backtest } from "../backtest/use-backtest";
import { headlineOf } from "../backtest/words";
import { ruleUrl } from "../rule-url";

/** Why a press of Save or Backtest led no further. It holds until the work is edited. */
export type Halt = { work: Work } & ({ mistakes: Mistake[] } | { unconfirmed: true });

interface Saving {
  backtest: Backtest;
  halt?: Halt;
  busy: boolean;
  isTesting: boolean;
  problem?: string;
  test: () => void;
  /** Backtests, and saves if that could judge everything and found nothing against the draft. */
  save: () => void;
  /** Saves whatever the backtest found. */
  confirm: () => void;
}

export function useSaving(work: Work, onSaved: () => void): Saving {
  const router = useRouter();
  const toast = useToast();
  const backtest = useBacktest(work);
  const { run, busy, problem } = useAction();
  const [halt, setHalt] = useState<Halt>();
  const isTesting = backtest.news !== undefined && "progress" in backtest.news;

  function refuse(mistakes: Mistake[]): void {
    setHalt({ work, mistakes });
    // Someone may have saved a newer version, which the editor has yet to learn of.
    if (work.basedOn > 0) router.refresh();
  }

  function store(remark = ""): void {
    run(
      () => saveRuleAction(work),
      (saved) => {
        if ("mistakes" in saved) {
          refuse(saved.mistakes);
          return;
        }
        const { change, name, version } = saved.value;
        toast(
          change === "unchanged"
            ? `Nothing has changed since version ${version}.`
            : `Saved version ${version}. ${remark}`,
        );
        onSaved();
        router.push(ruleUrl(name));
        router.refresh();
      },
    );
  }

  async function test(thenSave: boolean): Promise<void> {
    if (busy || isTesting) return;
    setHalt(undefined);
    const end = await backtest.start();
    if (!end) return;
    const isClear =
      "report" in end &&
      end.report.conflicts.count + end.report.nearConflicts.count + end.report.unreadable === 0;
    if ("mistakes" in end) refuse(end.mistakes);
    else if (thenSave && isClear) store(headlineOf(end.report));
    else if (thenSave) setHalt({ work, unconfirmed: true });
  }

  return {
    ...{ backtest, busy, isTesting, problem, halt: halt?.work === work ? halt : undefined },
    test: () => void test(false),
    save: () => void test(true),
    confirm: () => store(),
  };
}
