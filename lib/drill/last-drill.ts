import { readingRoles } from "@/lib/action-types/owners";
import { requireRole, type Manager } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import type { Finding } from "./findings";

export interface LastDrill {
  at: string;
  /** Absent if it is still running, or was cut short. */
  findings?: Finding[];
}

export async function lastDrill(viewer: Manager): Promise<LastDrill | undefined> {
  requireRole(viewer, ...readingRoles);
  // SQL, so that the names are literals and the index of these events is used.
  const { rows } = await runtime().pool.query<{ at: Date; findings: Finding[] | null }>(
    `SELECT at, data->'findings' AS findings FROM events
    WHERE type IN ('drill.started', 'drill.ended') ORDER BY id DESC LIMIT 1`,
  );
  const [last] = rows;
  return last && { at: last.at.toISOString(), findings: last.findings ?? undefined };
}
