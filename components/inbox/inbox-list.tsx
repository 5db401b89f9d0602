"use client";

import clsx from "clsx";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import type { Inbox } from "@/lib/proposals/inbox";
import type { Row } from "@/lib/proposals/rows";
import { Button } from "../ui/button";
import { NotificationSwitch } from "./announcements";
import { Flood } from "./flood";
import { useInbox } from "./inbox-context";
import { clearFilters, InboxFilters, useIsFiltered } from "./inbox-filters";
import { InboxRow } from "./inbox-row";
import { InboxTabs, setFilter, views } from "./inbox-tabs";
import { Shortcuts } from "./shortcuts";

type Layout = Pick<Inbox, "rows" | "floods"> & { query: string };

/** While the pointer is over the list, rows keep their places: arrivals go last, leavers stay. */
function useSteadyLayout(inbox: Inbox): [Layout, (hold: boolean) => void] {
  const [held, setHeld] = useState<Layout>();
  const query = useSearchParams().toString();
  const now = { rows: inbox.rows, floods: inbox.floods, query: `${inbox.view} ${query}` };
  let layout = now;
  if (held?.query === now.query) {
    const rows = [...new Map([...held.rows, ...now.rows].map((row) => [row.id, row])).values()];
    const counts = new Map(now.floods.map(({ agent, count }) => [agent, count]));
    layout = {
      ...held,
      rows,
      floods: held.floods.map(({ agent }) => ({ agent, count: counts.get(agent) ?? 0 })),
    };
    if (rows.length !== held.rows.length) setHeld(layout);
  }
  return [layout, (hold) => setHeld(hold ? layout : undefined)];
}

export function InboxList(): ReactNode {
  const { inbox, offline, openId, hrefOf } = useInbox();
  const [{ rows, floods }, hold] = useSteadyLayout(inbox);
  const filtered = useIsFiltered();
  const current = new Set(inbox.rows.map(({ id }) => id));
  const draw = (row: Row): ReactNode => (
    <InboxRow
      key={row.id}
      row={row}
      href={hrefOf(row.id)}
      open={row.id === openId}
      gone={!current.has(row.id)}
    />
  );

  const entries = rows.flatMap((row): ReactNode[] => {
    const flood = floods.find(({ agent }) => agent === row.agent);
    if (!flood) return [draw(row)];
    if (row !== rows.find(({ agent }) => agent === row.agent)) return [];
    const own = inbox.rows.filter(({ agent }) => agent === row.agent);
    return [
      <Flood
        key={row.agent}
        agent={row.agent}
        count={flood.count || own.length}
        rows={own}
        drawn={rows.filter(({ agent }) => agent === row.agent)}
        draw={draw}
      />,
    ];
  });

  return (
    <section
      aria-label="Inbox"
      className={clsx(
        "flex w-full shrink-0 flex-col lg:w-80 lg:border-r xl:w-93",
        openId && "max-lg:hidden",
        rows.length === 0 && "[main:has([data-first-steps])_&]:max-lg:hidden",
      )}
    >
      {!openId && <h1 className="sr-only">Inbox</h1>}
      <InboxTabs />
      <InboxFilters>
        <NotificationSwitch />
        <Shortcuts ids={inbox.rows.map(({ id }) => id)} />
      </InboxFilters>
      {offline && (
        <p role="status" className="bg-warn-wash px-4 py-2 text-sm text-warn">
          Countersign is not answering, so this list may be out of date.
        </p>
      )}
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <ul
          onPointerEnter={({ pointerType }) => hold(pointerType === "mouse")}
          onPointerLeave={() => hold(false)}
        >
          {entries}
        </ul>
        {rows.length === 0 && (
          <div className="grid justify-items-center gap-3 px-6 py-10 text-center text-soft">
            <p>{filtered ? "Nothing here matches." : views[inbox.view].empty}</p>
            {filtered && (
              <Button small onClick={clearFilters}>
                Clear the search and filters
              </Button>
            )}
          </div>
        )}
        {inbox.nextLimit && (
          <Button
            small
            className="m-4"
            onClick={() => setFilter({ limit: String(inbox.nextLimit) })}
          >
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}
