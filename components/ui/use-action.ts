import { unstable_rethrow } from "next/navigation";
import { useState, useTransition } from "react";
import type { Result } from "@/app/_server/action";

interface Action {
  busy: boolean;
  problem?: string;
  run: <Value>(call: () => Promise<Result<Value>>, onDone?: (value: Value) => void) => void;
}

/** Calls server actions one at a time, and keeps the reason if one is refused. */
export function useAction(): Action {
  const [busy, start] = useTransition();
  const [problem, setProblem] = useState<string>();
  const run: Action["run"] = (call, onDone) => {
    if (busy) return;
    start(async () => {
      const result = await call().catch((error: unknown) => {
        unstable_rethrow(error);
        const message =
          "Countersign did not answer. Reload the page to see whether this was saved.";
        return { ok: false, message } as const;
      });
      setProblem(result.ok ? undefined : result.message);
      if (result.ok) start(() => onDone?.(result.value));
    });
  };
  return { busy, problem, run };
}
