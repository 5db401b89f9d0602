import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { ReceiptView } from "@/components/history/receipt-view";
import { receiptOf } from "@/lib/history/receipt";
import { verifyReceipt } from "@/lib/history/verify";
import { loadPacket } from "@/lib/packet/packet";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "Receipt" };

export default async function ReceiptPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const [viewer, { id }] = [await requireViewer(), await params];
  const packet = await loadPacket(viewer, id).catch((error: unknown) => {
    if (isFault(error) && error.code === "not_found") notFound();
    throw error;
  });
  const proof = await receiptOf(viewer, id)
    .then(async (receipt) => ({ receipt, verified: await verifyReceipt(receipt) }))
    .catch((error: unknown) => {
      if (isFault(error)) return error.message;
      throw error;
    });
  return <ReceiptView packet={packet} proof={proof} />;
}
