import type { ReactNode } from "react";
import type { Retention } from "@/lib/platform/generated/client";
import { counted } from "../ui/words";

export const partWords = { content: "Params and facts", evidence: "Evidence", state: "Run state" };

export function Kept({ content, evidence, state }: Omit<Retention, "type">): ReactNode {
  const spans = [
    [partWords.content, content],
    [partWords.evidence, evidence ?? content],
    [partWords.state, Math.min(state, content ?? Infinity)],
  ] as const;
  return (
    <dl className="grid flex-[3_1_26rem] gap-x-4 gap-y-1 sm:grid-cols-3">
      {spans.map(([name, days]) => (
        <div key={name} className="flex items-baseline justify-between sm:block">
          <dt className="text-sm text-soft">{name}</dt>
          <dd>{days ? counted(days, "day") : "Until erased"}</dd>
        </div>
      ))}
    </dl>
  );
}
