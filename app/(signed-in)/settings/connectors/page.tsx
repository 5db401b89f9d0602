import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { ConnectedList, ConnectorList } from "@/components/connectors/connector-list";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { listConnected, listConnectors } from "@/lib/connectors/list";

export const metadata: Metadata = { title: "Connectors" };

export default async function ConnectorsPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { roles } = viewer;
  return (
    <Page
      title="Connectors"
      lead="Countersign holds the credential and makes the request itself, so an agent can only propose."
    >
      {roles.includes("admin") || roles.includes("auditor") ? (
        <ConnectorList
          summaries={await listConnectors(viewer)}
          editable={roles.includes("admin")}
        />
      ) : roles.includes("owner") ? (
        <ConnectedList connected={await listConnected(viewer)} />
      ) : (
        <Empty icon={Lock} title="Connectors are kept by admins">
          <p>Each packet says whether a connector runs it, and shows the request.</p>
        </Empty>
      )}
    </Page>
  );
}
