"use client";

import clsx from "clsx";
import Link from "next/link";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import type { Role } from "@/lib/gate/authority";

/** The one with no segment also stands for any page below it that has no tab of its own. */
export interface Tab {
  segment: string | null;
  name: string;
  anyOf?: Role[];
}

/** On a narrow screen the row scrolls. */
function keepInView(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: "nearest", inline: "center" });
}

/** The tabs only lead the way. Each page checks for itself who may see it. */
export function Tabs({
  label,
  base,
  tabs,
  roles,
  children,
}: {
  label: string;
  base: string;
  tabs: Tab[];
  roles: Role[];
  children: ReactNode;
}): ReactNode {
  const selected = useSelectedLayoutSegment();
  const here = tabs.find(({ segment }) => segment === selected)?.segment ?? null;
  const shown = tabs.filter(({ anyOf }) => anyOf?.some((role) => roles.includes(role)) ?? true);
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      {shown.length > 1 && (
        <nav aria-label={label} className="shrink-0 border-b print:hidden">
          <div className="mx-auto flex max-w-6xl gap-4 overflow-x-auto px-4 whitespace-nowrap md:gap-5 md:px-9">
            {shown.map(({ segment, name }) => (
              <Link
                key={name}
                href={segment ? `${base}/${segment}` : base}
                ref={segment === here ? keepInView : undefined}
                aria-current={segment === here ? "page" : undefined}
                className={clsx(
                  "flex h-12 items-center text-sm -outline-offset-2",
                  segment === here
                    ? "font-semibold shadow-[inset_0_-2px_var(--color-ink)]"
                    : "text-soft hover:text-ink",
                )}
              >
                {name}
              </Link>
            ))}
          </div>
        </nav>
      )}
      <div className="flex min-h-0 flex-1">{children}</div>
    </div>
  );
}
