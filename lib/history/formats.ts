import { z } from "zod";
import { canonical } from "@/lib/gate/json";
import { leafHash } from "./merkle";

const proof = z.array(z.base64().length(44)).max(64);

/** Strict, so that a file cannot carry words beside an event that no hash covers. */
export const entryFormat = z.strictObject({
  index: z.int().min(0),
  event: z.strictObject({
    id: z.string().regex(/^\d+$/),
    at: z.string(),
    type: z.string(),
    actorKind: z.string(),
    actorId: z.string().nullable(),
    proposalId: z.string().nullable(),
    data: z.unknown(),
  }),
  proof,
  /** By the names in `event.data.content`. What is withheld or erased is absent. */
  content: z.record(z.string(), z.strictObject({ salt: z.uuid(), body: z.string() })).optional(),
});

const signed = { key: z.string(), checkpoint: z.string() };

/** An export's first line. Each further line is an entry. */
export const exportHeader = z.strictObject({ format: z.literal("countersign-log/1"), ...signed });

export const receiptFormat = z.strictObject({
  format: z.literal("countersign-receipt/1"),
  proposalId: z.uuid(),
  ...signed,
  /** Leads from an earlier checkpoint of this size. */
  since: z.strictObject({ size: z.int().min(0), proof }).optional(),
  entries: z.array(z.unknown()).min(1),
});

export type Entry = z.output<typeof entryFormat>;
export type LoggedEvent = Entry["event"];
export type Signed = Record<keyof typeof signed, string>;
export type Receipt = Omit<z.output<typeof receiptFormat>, "entries"> & { entries: Entry[] };

export const hashOf = (event: LoggedEvent): Buffer => leafHash(canonical(event));

interface Data {
  content?: Record<string, string>;
  decision?: string;
  personId?: string;
  publicKey?: string;
}

/** What proofs read of an event. Countersign wrote it, as its hash shows. */
export const dataOf = ({ data }: LoggedEvent): Data => data ?? {};
