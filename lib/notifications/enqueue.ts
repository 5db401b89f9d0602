import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";

/** One thing to tell by one channel. */
export interface Addressed {
  channelId: string;
  recipients: string[];
  topic: string;
  key: string;
  data: Prisma.InputJsonObject;
  proposalId?: string | null;
  originalId?: string;
  /** In seconds. */
  delay?: number;
}

/**
 * Makes a delivery for each recipient who lacks it, with ids that sort in this order. It is SQL
 * because a large team makes many rows: `createMany` took 16 s and 1.5 GB to prepare 50,000.
 */
export async function enqueue(addressed: Addressed[], now: Date): Promise<void> {
  if (addressed.length === 0) return;
  await runtime().pool.query(
    `INSERT INTO deliveries
       (id, "channelId", recipient, topic, key, data, "proposalId", "originalId", "createdAt", "dueAt")
     SELECT (lpad(to_hex($3::bigint), 12, '0') || lpad(to_hex(place), 8, '0')
              || right(gen_random_uuid()::text, 12))::uuid,
            "channelId", recipient, topic, key, data, "proposalId", "originalId", $2,
            $2::timestamptz + make_interval(secs => COALESCE(delay, 0))
     FROM jsonb_array_elements($1) WITH ORDINALITY AS given (item, place),
          jsonb_to_record(item) AS one ("channelId" uuid, recipients text[], topic text, key text,
                                        data jsonb, "proposalId" uuid, "originalId" uuid, delay int),
          unnest(recipients) AS recipient
     ON CONFLICT ("channelId", recipient, key) DO NOTHING`,
    [JSON.stringify(addressed), now, Date.now()],
  );
}
