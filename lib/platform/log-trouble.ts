import { runtime } from "./runtime";

export interface LogTrouble {
  /** What the last verification found wrong. */
  problem: string | null;
  /** An event has waited two minutes for its leaf, and nothing has been sealed in that time. */
  stalled: boolean;
}

/** It reads the log's head and the few events that are not yet settled, so any page can ask. */
export async function logTrouble(): Promise<LogTrouble> {
  const [trouble] = await runtime().db.$queryRaw<[LogTrouble]>`
    SELECT problem,
      COALESCE("signedAt" < overdue, EXISTS (SELECT FROM leaves)) AND COALESCE((
        SELECT at < overdue FROM events e WHERE e.id > COALESCE("settledId", 0)
          AND (SELECT position FROM leaves WHERE "eventId" = e.id) IS NULL
        ORDER BY e.id LIMIT 1), false) AS stalled
    FROM (SELECT now() - interval '2 min' AS overdue) clock LEFT JOIN log_head ON true`;
  return trouble;
}
