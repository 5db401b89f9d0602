import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { PacketView } from "@/components/packet/packet-view";
import { isFault } from "@/lib/platform/fault";
import { loadPacket } from "@/lib/packet/packet";

export const metadata: Metadata = { title: "Proposal" };

export default async function ProposalPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const packet = await loadPacket(await requireViewer(), (await params).id).catch(
    (error: unknown) => {
      if (isFault(error) && error.code === "not_found") notFound();
      throw error;
    },
  );
  return <PacketView key={packet.proposal.id} packet={packet} />;
}
