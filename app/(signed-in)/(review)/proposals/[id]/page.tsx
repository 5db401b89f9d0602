import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { found } from "@/app/_server/found";
import { requireViewer } from "@/app/_server/viewer";
import { PacketView } from "@/components/packet/packet-view";
import { loadPacket } from "@/lib/packet/packet";
import { openOffers } from "@/lib/policy/answer-preset";

export const metadata: Metadata = { title: "Proposal" };

export default async function ProposalPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const [viewer, { id }] = [await requireViewer(), await params];
  const packet = await found(loadPacket(viewer, id));
  if (!packet) redirect(`/history/${id}`);
  const offers = await openOffers(viewer, packet.agent.name);
  return <PacketView key={packet.proposal.id} packet={packet} offers={offers} />;
}
