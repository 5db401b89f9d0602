"use client";

import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

/** Folded away until asked for, and not drawn until then. */
export function Disclosure({
  summary,
  open: startsOpen = false,
  children,
}: {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className="min-w-0"
    >
      <summary className="flex min-h-6 list-none items-start gap-1 rounded">
        <ChevronRight
          aria-hidden
          className={`mt-0.75 size-3.5 shrink-0 text-soft ${open ? "rotate-90" : ""}`}
        />
        <span className="min-w-0">{summary}</span>
      </summary>
      {open && <div className="grid grid-cols-1 gap-2 pt-1 pl-4.5">{children}</div>}
    </details>
  );
}
