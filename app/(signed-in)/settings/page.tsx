import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer, sessionToken } from "@/app/_server/viewer";
import { PasswordForm } from "@/components/settings/password-form";
import { Profile } from "@/components/settings/profile";
import { Sessions } from "@/components/settings/sessions";
import { WaysInTags } from "@/components/sign-in/ways-in";
import { Page } from "@/components/ui/page";
import { Part } from "@/components/ui/part";
import { listSessions } from "@/lib/people/account";
import { namesOf } from "@/lib/people/names";
import { waysIn } from "@/lib/people/ways-in";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [teams, sessions] = await Promise.all([
    namesOf(viewer.teams),
    listSessions(viewer, await sessionToken()),
  ]);
  const ways = (await waysIn([viewer.id]))(viewer.id);
  return (
    <Page
      title="Account"
      lead={
        <span className="wrap-anywhere">
          Signed in as {viewer.email}. <WaysInTags {...ways} />
        </span>
      }
    >
      <div className="grid max-w-2xl grid-cols-1 gap-6">
        <Part title="Profile" lead="Only an admin can change your roles and teams.">
          <Profile name={viewer.name} roles={viewer.roles} teams={[...teams.values()]} />
        </Part>
        {ways.passwordsOn && ways.hasPassword && (
          <Part title="Password" lead="Changing it ends your other sessions.">
            <PasswordForm email={viewer.email} />
          </Part>
        )}
        <Part
          title="Sessions"
          lead="The browsers in which you are signed in. Each lasts seven days, or 12 hours through single sign-on."
        >
          <Sessions sessions={sessions} />
        </Part>
      </div>
    </Page>
  );
}
