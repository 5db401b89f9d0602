import { Lock, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { ConnectorEditor } from "@/components/connectors/connector-editor";
import { connectorsUrl } from "@/components/connectors/connector-url";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { adviseOnConnector, openConnector } from "@/lib/connectors/editing";
import { actionName } from "@/lib/gate/action";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "Connector editor" };

const query = z.record(z.string(), z.string().regex(actionName).catch("?"));

export default async function EditConnectorPage({
  searchParams,
}: {
  searchParams: Promise<object>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const asked = query.parse({ ...(await searchParams) });
  const opened = await openConnector(viewer, asked).catch((error: unknown) => {
    if (isFault(error)) return error;
    throw error;
  });
  if (isFault(opened)) {
    return (
      <Empty
        icon={opened.code === "not_found" ? SearchX : Lock}
        title="You cannot edit this connector"
      >
        <p>{opened.message}</p>
        <ButtonLink href={connectorsUrl}>All connectors</ButtonLink>
      </Empty>
    );
  }
  const advice = await adviseOnConnector(viewer, { draft: opened.source });
  return <ConnectorEditor key={opened.keptAs} opened={opened} advice={advice} />;
}
