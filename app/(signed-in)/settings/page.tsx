import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer, sessionToken } from "@/app/_server/viewer";
import { PasswordForm } from "@/components/settings/password-form";
import { Profile } from "@/components/settings/profile";
import { Sessions } from "@/components/settings/sessions";
import { Page } from "@/components/ui/page";
import { Part } from "@/components/ui/part";
import { listSessions } from "@/lib/people/account";
import { namesOf } from "@/lib/people/names";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [teams, sessions] = await Promise.all([
    namesOf(viewer.teams),
    listSessions(viewer, await sessionToken()),
  ]);
  return (
    <Page
      title="Account"
      lead={<span className="wrap-anywhere">Signed in as {viewer.email}.</span>}
    >
      <div className="grid max-w-2xl grid-cols-1 gap-6">
        <Part title="Profile" lead="Only an admin can change your roles and teams.">
          <Profile name={viewer.name} roles={viewer.roles} teams={[...teams.values()]} />
        </Part>
        <Part title="Password" lead="Changing it ends your other sessions.">
          <PasswordForm email={viewer.email} />
        </Part>
        <Part
          title="Sessions"
          lead="The browsers in which you are signed in. Each lasts seven days."
        >
          <Sessions sessions={sessions} />
        </Part>
      </div>
    </Page>
  );
}
