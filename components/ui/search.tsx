import { Search as Icon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export function Search({
  label,
  ...props
}: { label: string } & ComponentProps<"input">): ReactNode {
  return (
    <span className="relative flex min-w-0 flex-1 items-center">
      <Icon aria-hidden className="pointer-events-none absolute left-2 size-3.5 text-soft" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        autoComplete="off"
        className="h-8 w-full min-w-24 rounded-lg border bg-card pr-2 pl-7 text-lg -outline-offset-1 placeholder:text-soft md:text-sm"
        {...props}
      />
    </span>
  );
}
