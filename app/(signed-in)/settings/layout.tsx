import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Tabs, type Tab } from "@/components/ui/tabs";

const tabs: Tab[] = [
  { segment: null, name: "Account" },
  { segment: "notifications", name: "Notifications" },
  { segment: "people", name: "People", anyOf: ["admin", "auditor"] },
  { segment: "sign-in", name: "Sign-in", anyOf: ["admin"] },
  { segment: "routes", name: "Routes", anyOf: ["admin", "owner", "auditor"] },
  { segment: "connectors", name: "Connectors", anyOf: ["admin", "owner", "auditor"] },
  { segment: "retention", name: "Retention", anyOf: ["admin", "auditor"] },
  { segment: "drill", name: "Drill", anyOf: ["admin", "owner", "auditor"] },
];

export default async function SettingsLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const { roles } = await requireViewer();
  return (
    <Tabs label="Settings" base="/settings" tabs={tabs} roles={roles}>
      {children}
    </Tabs>
  );
}
