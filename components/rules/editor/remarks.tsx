import type { ReactNode } from "react";
import type { Mistake } from "@/lib/action-types/mistakes";

/** The mistakes in a group of controls as a whole, which no one control can show. */
export function Remarks({ mistakes }: { mistakes: Mistake[] }): ReactNode {
  return mistakes
    .filter(({ path }) => path.length === 0)
    .map(({ message }, index) => (
      <p
        key={index}
        data-mistake
        tabIndex={-1}
        className="text-sm font-medium wrap-anywhere text-bad"
      >
        {message}
      </p>
    ));
}
