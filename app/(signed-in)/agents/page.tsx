import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Agents } from "@/components/agents/agents";
import { PresetOffers } from "@/components/agents/preset-offers";
import { Page } from "@/components/ui/page";
import { allOwners } from "@/lib/action-types/owners";
import { listAgents } from "@/lib/agents/manage-agents";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";
import { openOffers } from "@/lib/policy/answer-preset";
import { rulesPinnedTo } from "@/lib/rules/pinned-keys";

export const metadata: Metadata = { title: "Agents" };

export default async function AgentsPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [agents, teams, offers, everyone] = await Promise.all([
    listAgents(viewer),
    namesOf(viewer.teams),
    openOffers(viewer),
    allOwners(),
  ]);
  const owners = viewer.roles.includes("owner") ? [viewer.email, ...teams.values()] : [];
  const heirs = agents.some(({ may }) => may.handOver)
    ? everyone.filter(({ active }) => active).map(({ name }) => name)
    : [];
  const pinned = await rulesPinnedTo(
    agents.flatMap(({ keys, may }) => (may.manageKeys ? keys : [])),
  );
  return (
    <Page
      title="Agents"
      lead="Each agent has keys to call with, and an owner who answers for it. No key can approve anything."
    >
      <PresetOffers offers={offers} />
      <Agents {...{ agents, owners, heirs, pinned }} url={runtime().config.url} />
    </Page>
  );
}
