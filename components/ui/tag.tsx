import clsx from "clsx";
import type { ReactNode } from "react";
import { tones, type Tone } from "./tone";

export function Tag({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex max-w-full items-center gap-1 rounded-md px-1.75 py-px text-xs font-semibold wrap-anywhere [&_svg]:size-3 [&_svg]:shrink-0",
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}
