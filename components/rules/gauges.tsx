import clsx from "clsx";
import type { ReactNode } from "react";
import type { Gauge } from "@/lib/policy/rule-summary";
import { Text } from "../ui/text";

const nearlySpent = 0.2;

/** What each of a rule's budgets has left. */
export function Gauges({ gauges }: { gauges: Gauge[] }): ReactNode {
  return gauges.map(({ limit, left }, index) => (
    <div key={index} className="grid min-w-0 grid-cols-1 content-start gap-1 text-sm text-soft">
      <p>
        {left && (
          <>
            <b className={clsx("font-semibold", left.part > 0 ? "text-ink" : "text-bad")}>
              {left.amount} left
            </b>{" "}
            of{" "}
          </>
        )}
        <Text>{limit}</Text>
      </p>
      {left && (
        <div
          role="meter"
          aria-label={limit}
          aria-valuenow={Math.round(left.part * 100)}
          aria-valuetext={`${left.amount} left`}
          className="h-1.5 overflow-hidden rounded-full bg-line"
        >
          <div
            className={clsx("h-full", left.part > nearlySpent ? "bg-good" : "bg-warn")}
            style={{ width: `${left.part * 100}%` }}
          />
        </div>
      )}
    </div>
  ));
}
