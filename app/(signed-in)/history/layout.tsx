import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Tabs, type Tab } from "@/components/ui/tabs";
import { proofRoles } from "@/lib/history/proof-status";
import { overseeingRoles } from "@/lib/oversight/roles";

const tabs: Tab[] = [
  { segment: null, name: "Proposals" },
  { segment: "changes", name: "Changes", anyOf: overseeingRoles },
  { segment: "access", name: "Access", anyOf: overseeingRoles },
  { segment: "proof", name: "Proof", anyOf: proofRoles },
];

export default async function HistoryLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const { roles } = await requireViewer();
  return (
    <Tabs label="History" base="/history" tabs={tabs} roles={roles}>
      {children}
    </Tabs>
  );
}
