import { randomUUID } from "node:crypto";
import type { ReactNode } from "react";
import { InboxProvider } from "@/components/inbox/inbox-context";
import { RuleAlertsBanner, RuleAlertsProvider } from "@/components/rules/alerts";
import { Navigation } from "@/components/shell/navigation";
import { Toasts } from "@/components/shell/toasts";
import { runtime } from "@/lib/platform/runtime";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { alertsFor } from "@/lib/notifications/alerts";
import { hasInbox, requestedUrl, requireViewer } from "../_server/viewer";

export default async function SignedInLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const filter = inboxFilter.parse(Object.fromEntries((await requestedUrl()).searchParams));
  const [inbox, alerts] = await Promise.all([loadInbox(viewer, filter), alertsFor(viewer)]);
  return (
    <Toasts>
      <InboxProvider viewerId={viewer.id} initial={inbox}>
        <RuleAlertsProvider initial={alerts} drawing={randomUUID()}>
          <div className="flex h-dvh flex-col md:flex-row">
            <Navigation
              name={viewer.name}
              hasInbox={hasInbox(viewer)}
              demo={runtime().config.demo}
            />
            <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-card md:border-l">
              <RuleAlertsBanner />
              <main id="content" className="flex min-h-0 min-w-0 flex-1">
                {children}
              </main>
            </div>
          </div>
        </RuleAlertsProvider>
      </InboxProvider>
    </Toasts>
  );
}
