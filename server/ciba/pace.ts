import { runtime } from "@/lib/platform/runtime";

export const intervalSeconds = 5;

/** A client that keeps the interval may still arrive early, if its last poll was held up. */
const leastMilliseconds = intervalSeconds * 1000 - 1000;

/** Notes a poll, and says if it came too soon after the last. All nodes share the database's clock. */
export async function isTooSoon(proposalId: string): Promise<boolean> {
  const noted = await runtime().db.$executeRaw`
    INSERT INTO throttles (key, expire)
    VALUES (${`poll ${proposalId}`}, extract(epoch FROM now()) * 1000 + ${leastMilliseconds})
    ON CONFLICT (key) DO UPDATE SET expire = excluded.expire
    WHERE throttles.expire <= excluded.expire - ${leastMilliseconds}`;
  return noted === 0;
}
