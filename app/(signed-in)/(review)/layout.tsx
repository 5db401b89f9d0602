import type { ReactNode } from "react";
import { hasInbox, requireViewer } from "@/app/_server/viewer";
import { InboxList } from "@/components/inbox/inbox-list";

export default async function ReviewLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  return (
    <>
      {hasInbox(await requireViewer()) && <InboxList />}
      {children}
    </>
  );
}
