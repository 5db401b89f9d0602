import type { Connector } from "@/lib/gate/connector";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { connectorOf, loadConnectors } from "@/lib/rules/connectors";
import { bearingOf, type Bearing } from "./bearing";

export interface ConnectorSummary extends Bearing {
  connector: Connector;
  source: string;
  hasCredential: boolean;
  savedAt: string;
  /** Absent for the operator. */
  author?: string;
}

export async function listConnectors(viewer: Viewer): Promise<ConnectorSummary[]> {
  requireRole(viewer, "admin", "auditor");
  const rows = await runtime().db.connectorVersion.findMany({
    where: { inForce: true },
    orderBy: [{ type: "asc" }, { environment: "asc" }],
  });
  const names = await namesOf(rows.map(({ authorId }) => authorId));
  return Promise.all(
    rows.map(async (row) => ({
      connector: connectorOf(row),
      source: row.source,
      hasCredential: row.credential !== null,
      savedAt: row.createdAt.toISOString(),
      author: names.get(row.authorId ?? ""),
      ...(await bearingOf(connectorOf(row))),
    })),
  );
}

export type Connected = Pick<Connector, "type" | "environment">;

/** All that an owner is told: which actions Countersign runs itself. */
export async function listConnected(viewer: Viewer): Promise<Connected[]> {
  requireRole(viewer, "owner");
  return (await loadConnectors())
    .map(({ type, environment }) => ({ type, environment }))
    .sort((a, b) => a.type.localeCompare(b.type));
}
