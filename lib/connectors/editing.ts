import { z } from "zod";
import type { LocatedMistake } from "@/lib/action-types/read-document";
import { saveActionTypes } from "@/lib/action-types/save";
import { latestVersion } from "@/lib/action-types/versions";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { agentNames, bearingOf, type Bearing } from "./bearing";
import { readConnector } from "./connector-input";
import { samples, type Sample } from "./samples";
import { saveConnector, saveInput } from "./save";
import { withAgents } from "./source-agents";

const sampleNamed = (key?: string): Sample | undefined =>
  Object.entries(samples).find(([name]) => name === key)?.[1];

/** A connector in force, or a sample that is to become one. */
export interface OpenedConnector {
  title: string;
  source: string;
  basedOn?: string;
  sample?: string;
  /** The action type that comes with the sample. */
  describes?: string;
  credentialHint: string;
  agents: string[];
  /** Where a browser keeps this person's unsaved text. */
  keptAs: string;
}

export async function openConnector(
  viewer: Viewer,
  { type, environment = "production", sample = "api" }: Partial<Record<string, string>>,
): Promise<OpenedConnector> {
  requireRole(viewer, "admin");
  const agents = await agentNames();
  const from = type ? undefined : sampleNamed(sample);
  if (from) {
    return {
      ...{ agents, sample, title: `New connector: ${from.name}` },
      source: withAgents(from.source, []),
      describes: from.actionType?.type,
      credentialHint: `${from.credential} It is stored encrypted, and never shown again.`,
      keptAs: `connector ${viewer.id} ${sample}`,
    };
  }
  const stored = await runtime().db.connectorVersion.findFirst({
    where: { type: type ?? "", environment, inForce: true },
  });
  if (!stored)
    throw new Fault("not_found", "There is no such connector. It may have been removed.");
  return {
    ...{ agents, source: stored.source, basedOn: stored.id },
    title: `${stored.type} in ${stored.environment}`,
    credentialHint: stored.credential
      ? "One is stored, and is never shown. Leave this empty to keep it."
      : "None is stored. One that you enter is encrypted, and never shown again.",
    keptAs: `connector ${viewer.id} ${stored.id}`,
  };
}

export interface ConnectorAdvice {
  mistakes: LocatedMistake[];
  bearing?: Bearing & { type: string };
}

export const adviceInput = z.object({ draft: z.unknown().pipe(saveInput.shape.source) });

/** Asked for while the admin types, so it looks up no address. Saving does. */
export async function adviseOnConnector(
  viewer: Viewer,
  { draft }: z.output<typeof adviceInput>,
): Promise<ConnectorAdvice> {
  requireRole(viewer, "admin");
  const read = readConnector(draft);
  if ("mistakes" in read) return read;
  return { mistakes: [], bearing: { ...(await bearingOf(read.value)), type: read.value.type } };
}

export const draftInput = saveInput.extend({ sample: z.string().optional() });

/** Also saves the sample's action type, if the connector is for that and nobody has described it. */
export async function saveConnectorDraft(
  viewer: Viewer,
  { sample, ...draft }: z.output<typeof draftInput>,
): ReturnType<typeof saveConnector> {
  const saved = await saveConnector(viewer, draft);
  const actionType = sampleNamed(sample)?.actionType;
  if ("mistakes" in saved || !actionType) return saved;
  const { type } = await runtime().db.connectorVersion.findUniqueOrThrow({ where: saved });
  if (type === actionType.type && !(await latestVersion(type)))
    await saveActionTypes(viewer, [{ ...actionType, basedOn: 0 }]);
  return saved;
}
