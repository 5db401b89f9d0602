import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { hasInbox, requireViewer } from "@/app/_server/viewer";
import { InboxOverview } from "@/components/inbox/inbox-overview";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { runtime } from "@/lib/platform/runtime";
import { findRows } from "@/lib/proposals/rows";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  if (!hasInbox(viewer)) {
    return (
      <Empty icon={Lock} title="The inbox is for reviewers and owners">
        <p>You hold neither role, so nothing is routed to you. An admin can change that.</p>
        <ButtonLink href="/history">Go to the history</ButtonLink>
      </Empty>
    );
  }
  const isNew = (await findRows(viewer, { take: 1 })).length === 0;
  const firstSteps = isNew && {
    url: runtime().config.url,
    mayRegister: viewer.roles.includes("owner"),
  };
  return <InboxOverview firstSteps={firstSteps || undefined} />;
}
