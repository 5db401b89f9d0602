import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Invite } from "@/components/settings/invite";
import { PersonRow } from "@/components/settings/person-row";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { teamNames } from "@/lib/people/manage-people";
import { passwordsAreOn } from "@/lib/people/password-switch";
import { peopleWithLooseEnds } from "@/lib/policy/loose-ends";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const isAdmin = viewer.roles.includes("admin");
  if (!isAdmin && !viewer.roles.includes("auditor")) {
    return (
      <Empty icon={Lock} title="People are managed by admins">
        <p>Auditors can read the list too. Ask an admin if you need a role or a team.</p>
      </Empty>
    );
  }
  const [people, teams] = await Promise.all([peopleWithLooseEnds(viewer), teamNames()]);
  const lead = isAdmin ? "Every change is recorded." : "Only an admin can change them.";
  return (
    <Page title="People" lead={`Who can sign in, and their roles and teams. ${lead}`}>
      {isAdmin && <Invite teams={teams} passwordsOn={await passwordsAreOn()} />}
      <ul aria-label="People" className="divide-y rounded-xl border">
        {people.map((person) => (
          <PersonRow
            key={person.id}
            person={person}
            teams={teams}
            isViewer={person.id === viewer.id}
            editable={isAdmin}
          />
        ))}
      </ul>
    </Page>
  );
}
