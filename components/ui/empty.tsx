import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** Where there is nothing to show, this says why and what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center gap-3 px-6 py-14 text-center">
      <span className="rounded-xl border bg-page p-2.5 text-soft">
        <Icon aria-hidden className="size-5" />
      </span>
      <h2 className="text-lg font-semibold">{title}</h2>
      <div className="grid max-w-sm justify-items-center gap-4 [&>p]:text-soft">{children}</div>
    </div>
  );
}
