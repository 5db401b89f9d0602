"use client";

import { CheckCheck, Inbox, ScanSearch } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { counted } from "../ui/words";
import { FirstSteps } from "./first-steps";
import { useInbox } from "./inbox-context";

/** What stands beside the list while no packet is open. */
export function InboxOverview({
  firstSteps,
}: {
  firstSteps?: ComponentProps<typeof FirstSteps>;
}): ReactNode {
  const { inbox, hrefOf } = useInbox();
  const [first] = inbox.rows;
  const { waiting } = inbox.counts;
  if (firstSteps && !first && waiting === 0) return <FirstSteps {...firstSteps} />;
  return (
    <div className="flex-1 max-lg:hidden">
      {first && inbox.view === "spot-checks" ? (
        <Empty icon={ScanSearch} title="A sample of what rules have allowed">
          <p>These have already run, and nothing waits for them. Say whether each should have.</p>
          <ButtonLink look="primary" href={hrefOf(first.id)}>
            Open the first
          </ButtonLink>
        </Empty>
      ) : waiting > 0 ? (
        <Empty
          icon={Inbox}
          title={`${counted(waiting, "proposal is", "proposals are")} waiting for you`}
        >
          <p>Nothing runs until you decide, and what nobody decides is refused.</p>
          {first && inbox.view === "waiting" && (
            <ButtonLink look="primary" href={hrefOf(first.id)}>
              Open the first
            </ButtonLink>
          )}
        </Empty>
      ) : (
        <Empty icon={CheckCheck} title="You are up to date">
          <p>New proposals appear here by themselves.</p>
        </Empty>
      )}
    </div>
  );
}
