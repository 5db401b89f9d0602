import { useEffect, useState } from "react";
import type { Draft } from "@/lib/action-types/draft";

/** A draft, and the version that it started from. */
export interface Work<Value = Draft> {
  draft: Value;
  basedOn: number;
}

/**
 * Unsaved work, kept in this tab under `key` through a reload, a sign-in or a visit to another
 * page. With no key, nothing is read or kept.
 */
export function useKeptDraft<Value = Draft>(
  key: string | undefined,
): [Work<Value> | undefined, (work?: Work<Value>) => void] {
  const [work, setWork] = useState(() => (key ? read<Value>(key) : undefined));
  const [isKept, setKept] = useState(true);
  useEffect(() => {
    if (isKept) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isKept]);
  return [
    work,
    (next) => {
      setWork(next);
      if (key) setKept(write(key, next) || !next);
    },
  ];
}

// A browser may forbid storage or run out of it. It then asks before the page is left.
function read<Value>(key: string): Work<Value> | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(key) ?? "null") as Work<Value> | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, work: Work<unknown> | undefined): boolean {
  try {
    if (work) sessionStorage.setItem(key, JSON.stringify(work));
    else sessionStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
