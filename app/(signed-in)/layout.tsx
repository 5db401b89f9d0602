import type { ReactNode } from "react";
import { InboxProvider } from "@/components/inbox/inbox-context";
import { Navigation } from "@/components/shell/navigation";
import { Toasts } from "@/components/shell/toasts";
import { runtime } from "@/lib/platform/runtime";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { hasInbox, requestedUrl, requireViewer } from "../_server/viewer";

export default async function SignedInLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const filter = inboxFilter.parse(Object.fromEntries((await requestedUrl()).searchParams));
  return (
    <Toasts>
      <InboxProvider viewerId={viewer.id} initial={await loadInbox(viewer, filter)}>
        <div className="flex h-dvh flex-col md:flex-row">
          <Navigation name={viewer.name} hasInbox={hasInbox(viewer)} demo={runtime().config.demo} />
          <main id="content" className="flex min-h-0 min-w-0 flex-1 bg-card md:border-l">
            {children}
          </main>
        </div>
      </InboxProvider>
    </Toasts>
  );
}
