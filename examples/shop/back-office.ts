import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Refusal } from "./store";

const mail = z.object({
  from: z.string(),
  to: z.array(z.string()),
  subject: z.string(),
  body: z.string(),
  attachments: z.array(z.string()).default([]),
});
/** `about` is the id of what it concerns, such as an order. */
const memo = z.object({ about: z.string(), text: z.string() });
export const entries = { outbox: mail, drafts: memo, dryRuns: memo };

export type Book = keyof typeof entries;
export type NewEntry<Name extends Book> = z.input<(typeof entries)[Name]>;
export type Entry<Name extends Book> = z.output<(typeof entries)[Name]>;

export interface Access {
  role: string;
  scopes: string[];
  days: number;
}

/** Each table, and the records in it. */
export interface Tables {
  subscribers: { interest: string };
  files: string;
  services: { release: string };
  releases: { checks: "passed" | "failed"; healthy: boolean };
  customers: { points: number; credit: string };
  accounts: { access: Access; passwordHash: string | null };
}
export type Table = keyof Tables;

/** A record is replaced only while it equals `before`, which is absent for a new one. */
export interface Change<Value = unknown> {
  id: string;
  before?: Value;
  after: Value;
}
export const changes = z.array(
  z.object({ id: z.string(), before: z.unknown().optional(), after: z.json() }),
);

/** All of the shop but its orders and refunds. */
export interface BackOffice {
  tables: { [Name in Table]: Map<string, Tables[Name]> };
  books: { [Name in Book]: Entry<Name>[] };
  /** Records that another job holds. It lets go of each after one refused write. */
  locked: Set<string>;
}

/** Makes every change, or none. */
export function update(office: BackOffice, table: Table, wanted: Change[]): Refusal | undefined {
  const records: Map<string, unknown> = office.tables[table];
  for (const { id, before } of wanted) {
    if (office.locked.delete(id)) return { status: 409, error: `Another job has locked ${id}.` };
    if (!isDeepStrictEqual(records.get(id), before)) {
      return { status: 412, error: `${id} has changed since it was read.` };
    }
  }
  for (const { id, after } of wanted) records.set(id, after);
  return undefined;
}
