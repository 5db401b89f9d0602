import { z } from "zod";
import type { Viewer } from "@/lib/people/standing";
import { audited } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { loadChannels } from "./channels";
import { reachesPeople } from "./notice";

const personalKinds = ["email", "slack"] as const;
export const choiceInput = z.object({ muted: z.array(z.enum(personalKinds)).max(2) });

export interface PersonalChoice {
  kind: (typeof personalKinds)[number];
  wanted: boolean;
  available: boolean;
}

/** The ways in which a person can be told, and which of them they want. */
export async function choicesOf({ id }: Viewer): Promise<PersonalChoice[]> {
  const [{ muted }, channels] = await Promise.all([
    runtime().db.person.findUniqueOrThrow({ where: { id } }),
    loadChannels({ enabled: true }),
  ]);
  return personalKinds.map((kind) => ({
    kind,
    wanted: !muted.includes(kind),
    available: channels.some((channel) => channel.kind === kind && reachesPeople(channel)),
  }));
}

export function choose(viewer: Viewer, { muted }: z.output<typeof choiceInput>): Promise<void> {
  return audited(viewer, async (tx, record) => {
    const where = { id: viewer.id };
    const before = await tx.person.findUniqueOrThrow({ where, select: { muted: true } });
    await tx.person.update({ where, data: { muted } });
    await record("person.channels_chosen", { personId: viewer.id, before, after: { muted } });
  });
}
