import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { RouteList } from "@/components/routes/route-list";
import { StuckList } from "@/components/routes/stuck-list";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { listRoutes } from "@/lib/policy/list-routes";
import { listStuck } from "@/lib/policy/stuck-proposals";
import { maySeeRules } from "@/lib/rules/catalogue";

export const metadata: Metadata = { title: "Routes" };

export default async function RoutesPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const isAdmin = viewer.roles.includes("admin");
  return (
    <Page
      title="Routes"
      lead="Who decides when a person is asked. Every route that matches must be satisfied, and with none the agent’s owner decides."
    >
      {isAdmin && <StuckList {...await listStuck(viewer)} />}
      {maySeeRules(viewer) ? (
        <RouteList routes={await listRoutes(viewer)} editable={isAdmin} />
      ) : (
        <Empty icon={Lock} title="Routes are kept by admins">
          <p>Owners and auditors can read them. Each packet names the routes that it is under.</p>
        </Empty>
      )}
    </Page>
  );
}
