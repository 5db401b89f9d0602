import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { ProofView } from "@/components/history/proof-view";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { maySeeProof, proofStatus } from "@/lib/history/proof-status";

export const metadata: Metadata = { title: "Proof" };

export default async function ProofPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return (
    <Page
      title="Proof"
      lead="Every event is sealed into a signed log within seconds, so you can check the history without trusting this server."
    >
      {maySeeProof(viewer) ? (
        <ProofView {...await proofStatus(viewer)} />
      ) : (
        <Empty icon={Lock} title="The log's proof is for auditors and admins">
          <p>Each proposal that you can read has a receipt, under its timeline.</p>
        </Empty>
      )}
    </Page>
  );
}
