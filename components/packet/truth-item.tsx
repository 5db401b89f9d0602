import { Check, CircleHelp, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Truth } from "@/lib/gate/condition";

/** A condition in a list. The icon and the colour only repeat what the `remark` says. */
export function TruthItem({
  truth,
  remark,
  children,
  below,
}: {
  truth: Truth;
  remark: string;
  children: ReactNode;
  below?: ReactNode;
}): ReactNode {
  const [Icon, tone] =
    truth === undefined
      ? [CircleHelp, "text-warn"]
      : truth
        ? [Check, "text-good"]
        : [X, "text-bad"];
  return (
    <li className="flex gap-1.5">
      <Icon aria-hidden className={`mt-0.5 size-4 shrink-0 ${tone}`} />
      <div className="min-w-0 flex-1">
        {children} <span className={truth ? "text-soft" : tone}>{remark}</span>
        {below}
      </div>
    </li>
  );
}
