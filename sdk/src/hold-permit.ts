import { isDeepStrictEqual } from "node:util";
import { retry, type Connection } from "./connection.js";
import { CountersignError } from "./error.js";
import { withLease } from "./lease.js";
import { cancelled, release, type Call, type Permit, type Standing } from "./redeemer.js";

/** A pause of this many milliseconds ages the facts no more than the request itself may have. */
const briefPause = 100;

/**
 * Keeps a permit that came with the proposal while `onProposed` runs.
 * If the tool may not run after all, closes the execution.
 */
export async function holdPermit(
  connection: Connection,
  call: Call,
  standing: Standing & { permit: Permit },
): Promise<Standing> {
  const { proposal, permit } = standing;
  const lease = { executionId: permit.redemption.id, seconds: call.leaseSeconds };
  let obstacle: string | undefined;
  try {
    obstacle = await withLease(connection.api, lease, async () => {
      const began = performance.now();
      await call.onProposed?.(proposal);
      if (!permit.late && performance.now() - began <= briefPause) return undefined;
      return retry(connection, () => whatChanged(connection, call, permit), call);
    });
  } catch (error) {
    if (!call.signal?.aborted) {
      // The caller is owed the first error, whether or not this one report gets through.
      await release(connection, standing, "The call ended in an error").catch(() => undefined);
      throw error;
    }
  }
  const why = call.signal?.aborted ? cancelled : obstacle;
  return why ? release(connection, standing, why) : standing;
}

async function whatChanged(
  { api }: Connection,
  { readFacts, signal }: Call,
  { redemption, facts }: Permit,
): Promise<string | undefined> {
  if (!isDeepStrictEqual(await readFacts?.(), facts)) return "The facts changed";
  try {
    await api.renew(redemption.id, signal);
    return undefined;
  } catch (error) {
    if (error instanceof CountersignError && error.status === 409) return "The lease ran out";
    throw error;
  }
}
