import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Tabs, type Tab } from "@/components/ui/tabs";

const tabs: Tab[] = [
  { segment: null, name: "Figures" },
  { segment: "ladder", name: "Ladder", anyOf: ["owner", "auditor"] },
];

export default async function InsightsLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const { roles } = await requireViewer();
  return (
    <Tabs label="Insights" base="/insights" tabs={tabs} roles={roles}>
      {children}
    </Tabs>
  );
}
