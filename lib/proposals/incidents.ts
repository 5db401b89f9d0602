import { z } from "zod";
import * as gate from "@/lib/gate/incident";
import { recoveries, severities } from "@/lib/gate/incident-words";
import type { PersonActor } from "@/lib/platform/audit";
import { changeAsPerson } from "./change";
import { note } from "./decide";

export const incidentInput = z.object({
  id: z.string(),
  severity: z.enum(severities),
  note: note.refine((text) => text !== "", "Say what went wrong"),
});

export async function reportIncident(
  actor: PersonActor,
  { id, severity, note }: z.output<typeof incidentInput>,
): Promise<void> {
  await changeAsPerson(actor, id, (s, person) => gate.reportIncident(s, person, severity, note));
}

export const recoveryInput = z.object({
  id: z.string(),
  recovery: z.enum(recoveries),
  note: note.optional(),
});

export async function reportRecovery(
  actor: PersonActor,
  { id, recovery, note }: z.output<typeof recoveryInput>,
): Promise<void> {
  await changeAsPerson(actor, id, (s, person) =>
    gate.reportRecovery(s, person, recovery, note || undefined),
  );
}
