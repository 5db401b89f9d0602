"use client";

import clsx from "clsx";
import { useSyncExternalStore, type ReactNode } from "react";

const tick = 1000;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function onTick(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => listeners.forEach((each) => each()), tick);
  return () => listeners.delete(listener);
}

const formats = {
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: "short" }),
  day: new Intl.DateTimeFormat(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  }),
  year: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
};

function local(at: string): string {
  const [date, today] = [new Date(at), new Date()];
  if (date.toDateString() === today.toDateString()) return formats.clock.format(date);
  return (date.getFullYear() === today.getFullYear() ? formats.day : formats.year).format(date);
}

/** A moment in the reader's own zone, which only their browser knows. */
export function Time({ at }: { at: string }): ReactNode {
  const text = useSyncExternalStore(
    onTick,
    () => local(at),
    () => "",
  );
  const inUtc = `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  return (
    <time dateTime={at} title={inUtc} className="whitespace-nowrap tabular-nums">
      {text || inUtc}
    </time>
  );
}

function left(until: string): string {
  const minutes = (Date.parse(until) - Date.now()) / 60_000;
  if (minutes <= 0) return "no time";
  if (minutes < 1) return `${Math.ceil(minutes * 60)} s`;
  return minutes < 100 ? `${Math.floor(minutes)} min` : `${Math.floor(minutes / 60)} h`;
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const text = useSyncExternalStore(
    onTick,
    () => left(until),
    () => "",
  );
  const soon = /^(no time|\d+ s|1?\d min)$/.test(text);
  return (
    <span className={clsx("whitespace-nowrap tabular-nums", soon && "font-medium text-warn")}>
      {text && `${text} left`}
    </span>
  );
}
