import clsx from "clsx";
import { History } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Button } from "../../ui/button";
import { Notice, Problem } from "../../ui/notice";
import { Options } from "../../ui/options";
import { useHydrated } from "../../ui/use-hydrated";
import { counted } from "../../ui/words";
import { ReportView } from "./report-view";
import type { Backtest } from "./use-backtest";

const periods = { 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 366: "Last year" };

/** `onConfirm` is given when saving has stopped here, for a second and deliberate yes. */
export function BacktestPane({
  backtest: { days, setDays, news, isOutdated, stop },
  onRun,
  onConfirm,
}: {
  backtest: Backtest;
  onRun: () => void;
  onConfirm?: () => void;
}): ReactNode {
  const progress = news && "progress" in news ? news.progress : undefined;
  const report = news && "report" in news ? news.report : undefined;
  const warnings = report ? report.conflicts.count + report.nearConflicts.count : 0;
  const isAsking = onConfirm !== undefined && !isOutdated;
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isAsking) return;
    pane.current?.focus({ preventScroll: true });
    pane.current?.scrollIntoView();
  }, [isAsking]);
  return (
    <section
      ref={pane}
      aria-label="Backtest"
      tabIndex={-1}
      className="grid scroll-mt-4 grid-cols-1 gap-3 outline-none"
    >
      <header>
        <h2 className="text-lg font-semibold">Backtest</h2>
        <p className="text-sm text-soft">
          Replays past proposals through the gate, as if this draft had been in force among today’s
          rules. Nothing runs.
        </p>
      </header>
      <fieldset disabled={!useHydrated()} className="flex min-w-0 items-end gap-2">
        <Options<string>
          label="Period"
          words={periods}
          value={String(days)}
          onPick={(picked) => setDays(Number(picked))}
        />
        <Button onClick={progress ? stop : onRun}>
          <History aria-hidden /> {progress ? "Stop" : "Run backtest"}
        </Button>
      </fieldset>
      {progress && (
        <label className="grid gap-1 text-sm text-soft tabular-nums">
          <progress
            value={progress.seen}
            max={progress.total || 1}
            className="h-1.5 w-full appearance-none overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
          />
          Replayed {progress.seen.toLocaleString("en")} of {counted(progress.total, "proposal")}
        </label>
      )}
      <Problem>{news && "problem" in news ? news.problem : undefined}</Problem>
      <div aria-live="polite" className="grid grid-cols-1 gap-3 empty:hidden">
        {report && isOutdated && (
          <Notice tone="warn">
            <b>Out of date.</b> The draft or the period has changed since this result.
          </Notice>
        )}
        {report && (
          <div
            className={clsx(
              "grid grid-cols-1 gap-3",
              isOutdated && "border-l-2 border-dashed border-edge pl-3 grayscale",
            )}
          >
            <ReportView report={report} />
          </div>
        )}
      </div>
      {isAsking && (
        <div className="sticky bottom-2 flex flex-wrap items-center gap-2 rounded-xl border border-edge bg-card p-3 shadow-lg">
          <p role="alert" className="min-w-40 flex-1">
            <b className="font-semibold">Not saved yet.</b>{" "}
            {warnings > 0
              ? `Look at the ${counted(warnings, "case")} above, then change the draft or confirm it.`
              : "The backtest could not judge every proposal."}
          </p>
          <Button look="warn" onClick={onConfirm}>
            Confirm and save anyway
          </Button>
        </div>
      )}
    </section>
  );
}
