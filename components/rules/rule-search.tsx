"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef, type ReactNode } from "react";
import { Search } from "../ui/search";
import { useHydrated } from "../ui/use-hydrated";

const pauseMs = 200;

/** The server searches, since the page holds only the first rules of each group. */
export function RuleSearch({ search }: { search: string }): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  // A link or the Back button can change the search too.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = search;
  }, [search]);
  function ask(text: string): void {
    clearTimeout(timer.current);
    const url = text ? `/rules?${new URLSearchParams({ search: text }).toString()}` : "/rules";
    timer.current = setTimeout(() => router.replace(url, { scroll: false }), pauseMs);
  }
  return (
    <Search
      ref={input}
      label="Search rules"
      maxLength={200}
      disabled={!useHydrated()}
      defaultValue={search}
      onChange={({ target }) => ask(target.value)}
    />
  );
}
