import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { PacketView } from "@/components/packet/packet-view";
import { isFault } from "@/lib/platform/fault";
import { loadPacket } from "@/lib/packet/packet";
import { openOffers } from "@/lib/policy/answer-preset";

export const metadata: Metadata = { title: "Proposal" };

export default async function ProposalPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const packet = await loadPacket(viewer, (await params).id).catch((error: unknown) => {
    if (isFault(error) && error.code === "not_found") notFound();
    throw error;
  });
  const offers = await openOffers(viewer, packet.agent.name);
  return <PacketView key={packet.proposal.id} packet={packet} offers={offers} />;
}
