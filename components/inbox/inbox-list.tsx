"use client";

import clsx from "clsx";
import { useState, type ReactNode } from "react";
import type { Row } from "@/lib/proposals/rows";
import { Button } from "../ui/button";
import { useInbox } from "./inbox-context";
import { InboxRow } from "./inbox-row";
import { InboxTabs, setFilter, views } from "./inbox-tabs";

export function InboxList(): ReactNode {
  const { inbox, offline, openId, hrefOf } = useInbox();
  // While the pointer is over the list, rows keep their places: arrivals go last, leavers stay.
  const [held, setHeld] = useState<{ view: string; rows: Row[] }>();
  const current = new Map(inbox.rows.map((row) => [row.id, row]));
  const before = held?.view === inbox.view ? held.rows : [];
  const rows = [...new Map([...before, ...inbox.rows].map((row) => [row.id, row])).values()];
  if (held && rows.length !== before.length) setHeld({ view: inbox.view, rows });

  return (
    <section
      aria-label="Inbox"
      className={clsx(
        "flex w-full shrink-0 flex-col lg:w-93 lg:border-r",
        openId && "max-lg:hidden",
        rows.length === 0 && "[main:has([data-first-steps])_&]:max-lg:hidden",
      )}
    >
      {!openId && <h1 className="sr-only">Inbox</h1>}
      <InboxTabs />
      {offline && (
        <p role="status" className="bg-warn-wash px-4 py-2 text-sm text-warn">
          Countersign is not answering, so this list may be out of date.
        </p>
      )}
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <ul
          onPointerEnter={({ pointerType }) =>
            pointerType === "mouse" && setHeld({ view: inbox.view, rows })
          }
          onPointerLeave={() => setHeld(undefined)}
        >
          {rows.map((row) => (
            <InboxRow
              key={row.id}
              row={row}
              href={hrefOf(row.id)}
              open={row.id === openId}
              gone={!current.has(row.id)}
            />
          ))}
        </ul>
        {rows.length === 0 && (
          <p className="px-6 py-10 text-center text-soft">{views[inbox.view].empty}</p>
        )}
        {inbox.more && (
          <Button
            small
            className="m-4"
            onClick={() => setFilter({ limit: String(inbox.rows.length * 2) })}
          >
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}
