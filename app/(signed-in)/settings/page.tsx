import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer, sessionToken } from "@/app/_server/viewer";
import { Passkeys } from "@/components/passkeys/passkeys";
import { PasswordForm } from "@/components/settings/password-form";
import { Profile } from "@/components/settings/profile";
import { Sessions } from "@/components/settings/sessions";
import { WaysInTags } from "@/components/sign-in/ways-in";
import { Page } from "@/components/ui/page";
import { Part } from "@/components/ui/part";
import { listSessions } from "@/lib/people/account";
import { namesOf } from "@/lib/people/names";
import { whyNoPasskeys } from "@/lib/people/passkey-challenges";
import { listPasskeys } from "@/lib/people/passkeys";
import { freshSignInOf } from "@/lib/people/sessions";
import { waysIn } from "@/lib/people/ways-in";

export const metadata: Metadata = { title: "Account" };

/** `for` is the proposal whose approval sent the person here to add a passkey. */
const query = z.object({ for: z.uuid().optional().catch(undefined) });

export default async function AccountPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const token = await sessionToken();
  const { for: packetId } = query.parse(await searchParams);
  const [teams, sessions, passkeys, signedInAt] = await Promise.all([
    namesOf(viewer.teams),
    listSessions(viewer, token),
    listPasskeys(viewer),
    freshSignInOf(token),
  ]);
  const ways = (await waysIn([viewer.id]))(viewer.id);
  const passkeyPart = (
    <Passkeys
      {...{ passkeys, packetId }}
      isFresh={signedInAt !== undefined}
      whyNot={whyNoPasskeys()}
    />
  );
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
        {packetId && passkeyPart}
        <Part title="Profile" lead="Only an admin can change your roles and teams.">
          <Profile name={viewer.name} roles={viewer.roles} teams={[...teams.values()]} />
        </Part>
        {ways.passwordsOn && ways.hasPassword && (
          <Part title="Password" lead="Changing it ends your other sessions.">
            <PasswordForm email={viewer.email} />
          </Part>
        )}
        {!packetId && passkeyPart}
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
