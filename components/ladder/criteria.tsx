import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import type { Criterion } from "@/lib/insights/ladder/criteria";
import type { Rung } from "@/lib/insights/ladder/rung";
import { editorUrl } from "../action-types/editor-url";
import { criterionNames } from "./words";

function fixesOf({
  type,
  evidence,
}: Rung): Record<Criterion["name"], [step: string, href: string]> {
  return {
    described: ["Describe it", editorUrl(type)],
    runs: ["Review what is waiting", "/inbox"],
    incidents: ["Open the latest", `/proposals/${evidence.openSevereIds[0] ?? ""}`],
    scores: ["See the thresholds", "#thresholds"],
    cost: ["Set the limit", "#thresholds"],
    rollback: ["Record a test", "#rollback"],
  };
}

export function Criteria({ rung }: { rung: Rung }): ReactNode {
  const fixes = fixesOf(rung);
  return (
    <ul aria-label="Criteria" className="divide-y rounded-xl border">
      {rung.criteria.map(({ name, met, says }) => {
        const [Icon, [step, href]] = [met ? CircleCheck : CircleDashed, fixes[name]];
        return (
          <li key={name} className="flex gap-2.5 px-4 py-2.5">
            <Icon
              aria-hidden
              className={`mt-0.5 size-4 shrink-0 ${met ? "text-good" : "text-warn"}`}
            />
            <div className="min-w-0 flex-1">
              <p className="flex justify-between gap-3 font-medium">
                {criterionNames[name]}{" "}
                <span className={`text-sm ${met ? "text-good" : "text-warn"}`}>
                  {met ? "Met" : "Missing"}
                </span>
              </p>
              <p className="text-sm text-soft">
                {says}{" "}
                {!met && rung.mayChange && (
                  <a href={href} className="link">
                    {step}
                  </a>
                )}
              </p>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
