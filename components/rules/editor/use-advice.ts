import { useEffect, useState } from "react";
import { adviseOnRuleAction } from "@/app/(signed-in)/rules/actions";
import type { Advice } from "@/lib/policy/advise-rule";
import type { Work } from "@/lib/policy/rule-draft";

const pauseMs = 300;

/** The server's advice, asked for when typing pauses. Saving checks again, so a miss is no harm. */
export function useAdvice(work: Work, first: Advice): Advice {
  const [advice, setAdvice] = useState(first);
  useEffect(() => {
    const outdated = new AbortController();
    const timer = setTimeout(() => {
      adviseOnRuleAction(work).then(
        (result) => result.ok && !outdated.signal.aborted && setAdvice(result.value),
        () => undefined,
      );
    }, pauseMs);
    return () => {
      outdated.abort();
      clearTimeout(timer);
    };
  }, [work]);
  return advice;
}
