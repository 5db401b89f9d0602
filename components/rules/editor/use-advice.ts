import { useEffect, useState } from "react";
import type { Result } from "@/app/_server/action";
import type { Work } from "@/lib/policy/rule-draft";

const pauseMs = 300;

/** The server's advice, asked for when typing pauses. Saving checks again, so a miss is no harm. */
export function useAdvice<Advice>(
  advise: (work: Work) => Promise<Result<Advice>>,
  work: Work,
  first: Advice,
): Advice {
  const [advice, setAdvice] = useState(first);
  useEffect(() => {
    const outdated = new AbortController();
    const timer = setTimeout(() => {
      advise(work).then(
        (result) => result.ok && !outdated.signal.aborted && setAdvice(result.value),
        () => undefined,
      );
    }, pauseMs);
    return () => {
      outdated.abort();
      clearTimeout(timer);
    };
  }, [advise, work]);
  return advice;
}
