"use client";

import type { ReactNode } from "react";
import { Input } from "../ui/field";
import { useHydrated } from "../ui/use-hydrated";

function onLocalClock(at = ""): string {
  const date = new Date(at);
  const shifted = date.getTime() - date.getTimezoneOffset() * 60_000;
  return Number.isNaN(shifted) ? "" : new Date(shifted).toISOString().slice(0, 16);
}

/** Typed in the reader's own zone, as the list shows times, and given as an instant. */
export function MomentInput({
  label,
  at,
  onPick,
}: {
  label: string;
  at?: string;
  onPick: (at: string) => void;
}): ReactNode {
  const inBrowser = useHydrated();
  return (
    <Input
      key={String(inBrowser)}
      type="datetime-local"
      max="8999-12-31T23:59"
      className="max-sm:col-span-2"
      label={inBrowser ? `${label} (${Intl.DateTimeFormat().resolvedOptions().timeZone})` : label}
      defaultValue={inBrowser ? onLocalClock(at) : ""}
      onChange={({ target }) => onPick(target.value && new Date(target.value).toJSON())}
    />
  );
}
