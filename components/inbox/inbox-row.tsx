import clsx from "clsx";
import Link, { useLinkStatus } from "next/link";
import { useEffect, useRef, type ReactNode } from "react";
import { isWaiting } from "@/lib/gate/proposal";
import type { Row } from "@/lib/proposals/rows";
import { IncidentTag } from "../packet/incident";
import { EnvironmentTag, StatusTag } from "../packet/status";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time, TimeLeft } from "../ui/time";

/** The packet on screen stays until the next has come, so the wait shows on its row. */
function Opening(): ReactNode {
  return (
    useLinkStatus().pending && (
      <span
        role="status"
        aria-label="Loading"
        className="absolute inset-y-0 left-0 w-0.75 bg-accent motion-safe:animate-pulse"
      />
    )
  );
}

export function InboxRow({
  row,
  href,
  open,
  gone,
}: {
  row: Row;
  href: string;
  open: boolean;
  gone: boolean;
}): ReactNode {
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (open) item.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  return (
    <li ref={item} className="border-b">
      <Link
        href={href}
        prefetch={false}
        aria-current={open ? "true" : undefined}
        className={clsx(
          "relative grid grid-cols-1 gap-1 px-4 py-3 -outline-offset-2",
          open ? "bg-accent-wash shadow-[inset_3px_0_var(--color-accent)]" : "hover:bg-page",
        )}
      >
        <span className={clsx("font-medium", gone && "text-soft line-through")}>
          <Text>{row.sentence}</Text>
        </span>
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm text-soft">
          <span className="wrap-anywhere">{row.agent}</span>
          <EnvironmentTag environment={row.environment} />
          {row.lineage === "rehearsed" && <Tag tone="good">dry run passed</Tag>}
          {row.lineage === "revision" && <Tag>revision</Tag>}
          {row.progress && (
            <Tag tone="accent">
              {row.progress.given} of {row.progress.needed} approved
            </Tag>
          )}
          {row.status !== "pending" && <StatusTag {...row} />}
          {row.agentPaused && isWaiting(row.status) && <Tag tone="warn">agent paused</Tag>}
          <IncidentTag {...row} />
          <span className="ml-auto">
            {row.sent ? (
              <>
                Sent <Time at={row.sent.at} />
              </>
            ) : row.deadline ? (
              <TimeLeft until={row.deadline} />
            ) : (
              <Time at={row.createdAt} />
            )}
          </span>
        </span>
        {row.sent && (
          <code className="font-mono text-xs wrap-anywhere text-soft">
            {row.sent.idempotencyKey}
          </code>
        )}
        <Opening />
      </Link>
    </li>
  );
}
