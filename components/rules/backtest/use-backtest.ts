import { useEffect, useRef, useState } from "react";
import type { BacktestNews } from "@/lib/policy/backtest-report";
import type { Work } from "@/lib/policy/rule-draft";

export type News = BacktestNews | { problem: string };

export interface Backtest {
  days: number;
  setDays: (days: number) => void;
  /** The latest, of a run that is going on or has ended. */
  news?: News;
  /** Whether the draft or the period has changed since that run began. */
  isOutdated: boolean;
  /** Gives the run's last news, unless a change, another run or `stop` cut it short. */
  start: () => Promise<News | undefined>;
  stop: () => void;
}

const brokenOff = { problem: "The backtest broke off before its end. Run it again." };

async function* newsOf(body: string, signal: AbortSignal): AsyncGenerator<News> {
  const response = await fetch("/rules/backtest", { method: "POST", body, signal });
  if (!response.ok) {
    yield { problem: ((await response.json()) as { message: string }).message };
    return;
  }
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; (read = await reader?.read()) && !read.done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line) as BacktestNews;
  }
}

export function useBacktest(work: Work): Backtest {
  const [days, setDays] = useState(90);
  const [latest, setLatest] = useState<{ question: string; news: News }>();
  const question = JSON.stringify({ ...work, days });
  const running = useRef<AbortController>(undefined);
  const stop = (): void => running.current?.abort();
  useEffect(() => stop, [question]);

  async function start(): Promise<News | undefined> {
    stop();
    const { signal } = (running.current = new AbortController());
    signal.onabort = () => setLatest((was) => (was && "progress" in was.news ? undefined : was));
    let news: News = { progress: { seen: 0, total: 0 } };
    setLatest({ question, news });
    try {
      for await (news of newsOf(question, signal)) {
        if (!signal.aborted) setLatest({ question, news });
      }
    } catch {
      news = brokenOff;
    }
    if (signal.aborted) return undefined;
    if ("progress" in news) news = brokenOff;
    setLatest({ question, news });
    return news;
  }

  const isOutdated = latest !== undefined && latest.question !== question;
  return { days, setDays, news: latest?.news, isOutdated, start, stop };
}
