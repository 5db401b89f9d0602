import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { tones, type Tone } from "./tone";

const icons = {
  plain: Info,
  accent: Info,
  good: CircleCheck,
  bad: CircleAlert,
  warn: TriangleAlert,
};

export function Notice({
  tone,
  role,
  children,
}: {
  tone: Tone;
  role?: "alert" | "status";
  children: ReactNode;
}): ReactNode {
  const Icon = icons[tone];
  return (
    <div role={role} className={clsx("flex gap-2.5 rounded-lg px-3 py-2.25", tones[tone])}>
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere [&_b]:font-semibold">{children}</div>
    </div>
  );
}

/** Why the last thing that the person tried did not work. */
export function Problem({ children }: { children?: string }): ReactNode {
  return children ? (
    <Notice tone="bad" role="alert">
      {children}
    </Notice>
  ) : null;
}
