import type { Metadata } from "next";
import type { ReactNode } from "react";
import { found } from "@/app/_server/found";
import { requireViewer } from "@/app/_server/viewer";
import { ReceiptView } from "@/components/history/receipt-view";
import { receiptOf } from "@/lib/history/receipt";
import { verifyReceipt } from "@/lib/history/verify";
import { loadRecord } from "@/lib/packet/record";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "Receipt" };

export default async function ReceiptPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const [viewer, { id }] = [await requireViewer(), await params];
  const record = await found(loadRecord(viewer, id));
  const proof = await receiptOf(viewer, id)
    .then(async (receipt) => ({ receipt, verified: await verifyReceipt(receipt) }))
    .catch((error: unknown) => {
      if (isFault(error)) return error.message;
      throw error;
    });
  return <ReceiptView record={record} proof={proof} />;
}
