import type { Metadata } from "next";
import type { ReactNode } from "react";
import { found } from "@/app/_server/found";
import { requireViewer } from "@/app/_server/viewer";
import { RecordView } from "@/components/record/record-view";
import { loadRecord } from "@/lib/packet/record";

export const metadata: Metadata = { title: "Record" };

export default async function RecordPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const record = await found(loadRecord(await requireViewer(), (await params).id));
  return <RecordView key={record.proposal.id} record={record} />;
}
