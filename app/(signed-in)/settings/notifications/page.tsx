import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Channels } from "@/components/notifications/channels";
import { PersonalChoices } from "@/components/notifications/personal-choices";
import { Page } from "@/components/ui/page";
import { Part } from "@/components/ui/part";
import { choicesOf } from "@/lib/notifications/choice";
import { listChannels } from "@/lib/notifications/log";
import { isAdmin } from "@/lib/notifications/notice";

export const metadata: Metadata = { title: "Notifications" };

export default async function NotificationsPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [choices, listed] = await Promise.all([
    choicesOf(viewer),
    isAdmin(viewer) && listChannels(viewer),
  ]);
  return (
    <Page
      title="Notifications"
      lead="A message names the agent, the action type, the environment and the deadline. Its link only opens the page."
    >
      <div className="grid max-w-3xl grid-cols-1 gap-6">
        <Part
          title="How you are told"
          lead="Of proposals that wait for you, and of your agents and rules when they need you."
        >
          <PersonalChoices choices={choices} email={viewer.email} />
        </Part>
        {listed && (
          <Part
            title="Channels"
            lead="What cannot be delivered is tried again for a day. The inbox has every proposal regardless."
          >
            <Channels {...listed} />
          </Part>
        )}
      </div>
    </Page>
  );
}
