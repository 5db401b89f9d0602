import { z } from "zod";
import { definitionOf, latestVersion } from "@/lib/action-types/versions";
import type { Action } from "@/lib/gate/action";
import { idempotencyKeyOf, misfitOf } from "@/lib/gate/connector";
import { isObject } from "@/lib/gate/json";
import { withoutSecrets } from "@/lib/gate/secrets";
import { shownRequest, type ShownRequest } from "@/lib/gate/shown-request";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { audited } from "@/lib/platform/audit";
import { parseExactly } from "@/lib/platform/exact-json";
import { Fault } from "@/lib/platform/fault";
import { loadConnectors } from "@/lib/rules/connectors";
import { readFacts } from "./facts";

const name = z.string().trim().max(1000).default("");

export const trialInput = z.object({
  id: z.uuid(),
  target: name,
  onBehalfOf: name,
  /** As JSON text. */
  params: z.string().max(50_000),
});

export interface Trial {
  /** As JSON text. Absent if the connector reads none. */
  facts?: string;
  request: ShownRequest;
}

/** Reads the facts for a made-up action, and gives the request that would follow. That is never sent. */
export async function tryConnector(
  viewer: Viewer,
  { id, target, onBehalfOf, params: text }: z.output<typeof trialInput>,
): Promise<Trial> {
  requireRole(viewer, "admin");
  const connector = (await loadConnectors()).find((one) => one.id === id);
  if (!connector)
    throw new Fault("conflict", "This connector has been changed or removed. Reload the page.");
  const params = parseExactly(Buffer.from(text));
  if (!isObject(params))
    throw new Fault("invalid_input", 'Give the params as a JSON object, such as {"amount": 500}.');
  const { type, environment } = connector;
  const action: Action = {
    ...{ type, environment, params, onBehalfOf: onBehalfOf || undefined },
    target: connector.target ? { type: connector.target, id: target } : undefined,
  };
  const misfit = misfitOf(connector, action);
  if (misfit) throw new Fault("invalid_input", misfit);

  // It uses the credential, so it is on record.
  await audited(viewer, (_, record) => record("connector.tried", { type, environment, id }));
  const facts = await readFacts(connector, action);
  const stored = await latestVersion(type);
  const described = stored ? definitionOf(stored) : { type };
  const scope = { ...action, facts, idempotencyKey: idempotencyKeyOf("PROPOSAL-ID") };
  return {
    facts: connector.facts && JSON.stringify(withoutSecrets(described, scope).facts),
    request: shownRequest(connector, connector.run, scope, described),
  };
}
