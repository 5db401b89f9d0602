import clsx from "clsx";
import type { ReactNode } from "react";
import type { View } from "@/lib/proposals/inbox";
import { Tag } from "../ui/tag";
import { useInbox } from "./inbox-context";

export const views: Record<View, { name: string; empty: string }> = {
  waiting: { name: "For me", empty: "Nothing is waiting for you." },
  granted: { name: "Granted", empty: "No grant is waiting to be used." },
  reconcile: { name: "To reconcile", empty: "Every outcome is known." },
  decided: { name: "Decided", empty: "Nothing has been decided yet." },
  "spot-checks": { name: "Spot checks", empty: "Nothing waits for a spot check." },
};

/** The filter lives in the address. Changing it there reloads the list and nothing else. */
export function setFilter(changes: Record<string, string>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries({ limit: "", ...changes })) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

function Tab({ view, className }: { view: View; className: string }): ReactNode {
  const { inbox } = useInbox();
  const count = view === "decided" ? 0 : inbox.counts[view];
  return (
    <button
      type="button"
      aria-pressed={view === inbox.view}
      onClick={() => setFilter({ view: view === "waiting" ? "" : view })}
      className={clsx(
        "flex items-center gap-1.5 text-sm whitespace-nowrap -outline-offset-2",
        view === inbox.view
          ? "font-semibold shadow-[inset_0_-2px_var(--color-ink)]"
          : "text-soft hover:text-ink",
        className,
      )}
    >
      {views[view].name}
      {count > 0 && (
        <Tag tone={view === "reconcile" ? "warn" : "plain"}>{count.toLocaleString("en")}</Tag>
      )}
    </button>
  );
}

/** Spot checks have a line of their own, and only for someone who has any. */
export function InboxTabs(): ReactNode {
  const { inbox } = useInbox();
  return (
    <div role="group" aria-label="Views" className="shrink-0 border-b">
      <div className="flex gap-4 overflow-x-auto px-4">
        {(["waiting", "granted", "reconcile", "decided"] as const).map((view) => (
          <Tab key={view} view={view} className="h-12" />
        ))}
      </div>
      {(inbox.counts["spot-checks"] > 0 || inbox.view === "spot-checks") && (
        <Tab view="spot-checks" className="h-10 w-full border-t px-4" />
      )}
    </div>
  );
}
