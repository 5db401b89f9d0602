import type { Connector, ConnectorDefinition } from "@/lib/gate/connector";
import type { ConnectorVersion } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";

export function connectorOf({
  id,
  definition,
}: Pick<ConnectorVersion, "id" | "definition">): Connector {
  return { ...(JSON.parse(definition) as ConnectorDefinition), id }; // It was checked before it was stored.
}

/** Those in force, without their credentials. */
export async function loadConnectors(): Promise<Connector[]> {
  const rows = await runtime().db.connectorVersion.findMany({
    where: { inForce: true },
    select: { id: true, definition: true },
  });
  return rows.map(connectorOf);
}
