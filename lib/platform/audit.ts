import type { Prisma } from "./generated/client";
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
type Record = (type: string, data: Prisma.InputJsonObject) => Promise<void>;

/** Changes something other than a proposal, in one commit with its audit events. */
export function audited<T>(
  actor: Actor,
  change: (tx: Transaction, record: Record) => Promise<T>,
): Promise<T> {
  return runtime().db.$transaction((tx) =>
    change(tx, async (type, data) => {
      await tx.event.create({ data: { type, actorKind: actor.kind, actorId: actor.id, data } });
    }),
  );
}
