"use client";

import clsx from "clsx";
import Link from "next/link";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import type { Role } from "@/lib/gate/authority";

const tabs: { segment: string | null; name: string; anyOf?: Role[] }[] = [
  { segment: null, name: "Account" },
  { segment: "notifications", name: "Notifications" },
  { segment: "people", name: "People", anyOf: ["admin", "auditor"] },
  { segment: "sign-in", name: "Sign-in", anyOf: ["admin"] },
  { segment: "routes", name: "Routes", anyOf: ["admin", "owner", "auditor"] },
  { segment: "connectors", name: "Connectors", anyOf: ["admin", "owner", "auditor"] },
  { segment: "drill", name: "Drill", anyOf: ["admin", "owner", "auditor"] },
];

/** On a narrow screen the row scrolls. */
function keepInView(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function SettingsTabs({ roles }: { roles: Role[] }): ReactNode {
  const here = useSelectedLayoutSegment();
  const shown = tabs.filter(({ anyOf }) => anyOf?.some((role) => roles.includes(role)) ?? true);
  return (
    <nav aria-label="Settings" className="shrink-0 border-b">
      <div className="mx-auto flex max-w-6xl gap-4 overflow-x-auto px-4 whitespace-nowrap md:gap-5 md:px-9">
        {shown.map(({ segment, name }) => (
          <Link
            key={name}
            href={segment ? `/settings/${segment}` : "/settings"}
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
  );
}
