import type { Prisma } from "./generated/client";
import type { Recorded } from "./recorded";
import { runtime } from "./runtime";

export interface PersonActor {
  kind: "person";
  id: string;
}

export interface AgentActor {
  kind: "agent";
  id: string;
  keyId: string;
}

export type Actor = PersonActor | AgentActor | { kind: "operator" | "system"; id: null };

/** Whoever can run the `countersign` command on the server. They are above every role. */
export const operator = { kind: "operator", id: null } as const satisfies Actor;
/** Countersign itself, as when a deadline passes. */
export const system = { kind: "system", id: null } as const satisfies Actor;

export type Transaction = Prisma.TransactionClient;
export type Recorder = <Type extends keyof Recorded>(
  type: Type,
  data: Recorded[Type] & Record<string, unknown>,
) => Promise<void>;

/** SQL, because Prisma would stamp the event with this node's clock. */
export function recorderOf(tx: Transaction, { kind, id }: Actor): Recorder {
  return async (type, data) => {
    await tx.$executeRaw`
      INSERT INTO events (at, type, "actorKind", "actorId", data)
      VALUES (clock_timestamp(), ${type}, ${kind}, ${id}::uuid, ${JSON.stringify(data)}::jsonb)`;
  };
}

/** A large policy file takes some seconds to store. */
const longestTransactionMilliseconds = 120_000;

/**
 * Changes something other than a proposal, in one commit with its audit events.
 * A dry run does all of it, and then takes it back.
 */
export async function audited<T>(
  actor: Actor,
  change: (tx: Transaction, record: Recorder) => Promise<T>,
  { dryRun = false } = {},
): Promise<T> {
  const undo = new Error("This was a dry run.");
  let result!: T;
  async function work(tx: Transaction): Promise<void> {
    result = await change(tx, recorderOf(tx, actor));
    if (dryRun) throw undo;
  }
  await runtime()
    .db.$transaction(work, { timeout: longestTransactionMilliseconds })
    .catch((error: unknown) => {
      if (error !== undo) throw error;
    });
  return result;
}

/** Waits for other changes of authority, so that what this one reads next is the latest. */
export async function takeTurn(tx: Transaction): Promise<void> {
  await tx.authority.updateMany({ data: { version: { increment: 1 } } });
}

/** The clock by which every deadline holds. */
export async function databaseTime(db: Transaction = runtime().db): Promise<Date> {
  const [{ now }] = await db.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
  return now;
}
