import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Agents } from "@/components/agents/agents";
import { Page } from "@/components/ui/page";
import { listAgents } from "@/lib/agents/manage-agents";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";

export const metadata: Metadata = { title: "Agents" };

export default async function AgentsPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [agents, teams] = await Promise.all([listAgents(viewer), namesOf(viewer.teams)]);
  const owners = viewer.roles.includes("owner") ? [viewer.email, ...teams.values()] : [];
  return (
    <Page
      title="Agents"
      lead="Each agent has a key to propose with, and an owner who decides. No key can approve anything."
    >
      <Agents agents={agents} owners={owners} url={runtime().config.url} />
    </Page>
  );
}
