import { z } from "zod";
import type { LocatedMistake } from "@/lib/action-types/read-document";
import type { ConnectorDefinition } from "@/lib/gate/connector";
import { requireRole, type Manager } from "@/lib/people/standing";
import { mayReach, reachableAddresses } from "@/lib/platform/addresses";
import { audited, takeTurn, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { ConnectorVersion } from "@/lib/platform/generated/client";
import { whyUnreachable } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import { seal } from "@/lib/platform/secrets";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";
import { connectorOf } from "@/lib/rules/connectors";
import { longestSource, readConnector } from "./connector-input";

export const saveInput = z.object({
  source: z.string().max(longestSource, "Keep it under 50,000 characters"),
  /** Empty keeps the one that is stored. */
  credential: z
    .string()
    .trim()
    .regex(/^([ -~]{8,4000})?$/, "Use 8 to 4,000 printable characters on one line")
    .default(""),
  /** The id of the version that was edited. */
  basedOn: z.uuid().optional(),
});

async function mistakesIn({
  url,
  agents,
}: ConnectorDefinition): Promise<[key: string, message: string][]> {
  const { hostname, port, protocol } = new URL(url);
  const known = await runtime().db.agent.findMany({ where: { name: { in: agents } } });
  const strangers = agents.filter(
    (name) => name !== "*" && !known.some((agent) => agent.name === name),
  );
  const unreachable = await reachableAddresses(hostname, port).then(
    (found) =>
      protocol === "http:" &&
      found.some(({ address }) => mayReach(address, [])) &&
      "The credential would cross the internet in the clear. Use https.",
    (error: unknown) => whyUnreachable(hostname, error),
  );
  return [
    ...strangers.map((name): [string, string] => [
      "agents",
      `No agent is called ${name}. Register it first.`,
    ]),
    ...(unreachable ? [["url", unreachable] as [string, string]] : []),
  ];
}

/** An old version keeps no credential. */
async function retire(tx: Transaction, id: string): Promise<ConnectorVersion> {
  const before = await tx.connectorVersion.findFirst({ where: { id, inForce: true } });
  if (!before)
    throw new Fault(
      "conflict",
      "Someone has changed or removed this connector meanwhile. Copy your text, and reload the page.",
    );
  await tx.connectorVersion.update({ where: { id }, data: { inForce: false, credential: null } });
  return before;
}

/** The target is part of an effect's key, so with another one an unknown outcome would block nothing. */
async function requireSameTarget(
  tx: Transaction,
  { type, environment, target }: ConnectorDefinition,
  before: ConnectorVersion,
): Promise<void> {
  if (connectorOf(before).target === target) return;
  const running = await tx.proposal.count({
    where: { type, environment, endedAt: null, redeemedAt: { not: null } },
  });
  if (running > 0)
    throw new Fault(
      "conflict",
      `The target cannot change while ${type} has executions that are running or unknown (${running} now). Let them end, settle any unknown outcome, and save again.`,
    );
}

function credentialFor(
  { url }: ConnectorDefinition,
  typed: string,
  before?: ConnectorVersion,
): string | null {
  if (typed) return seal("connector", typed);
  if (before?.credential && connectorOf(before).url !== url)
    throw new Fault(
      "invalid_input",
      "Enter the credential again, since it would go to another address.",
    );
  return before?.credential ?? null;
}

/** Stores a new version, which makes the open proposals of its type and environment stale. */
export async function saveConnector(
  author: Manager,
  { source, credential, basedOn }: z.output<typeof saveInput>,
): Promise<{ id: string } | { mistakes: LocatedMistake[] }> {
  requireRole(author, "admin");
  const read = readConnector(source);
  if ("mistakes" in read) return read;
  const mistakes = (await mistakesIn(read.value)).map(([key, message]) => ({
    path: [key],
    message,
    line: read.lineOf([key]),
  }));
  if (mistakes.length > 0) return { mistakes };
  const { type, environment } = read.value;
  const definition = JSON.stringify(read.value);
  const id = await audited(author, async (tx, record) => {
    await takeTurn(tx);
    const present = await tx.connectorVersion.findFirst({
      where: { type, environment, inForce: true },
    });
    if (present && !basedOn)
      throw new Fault("conflict", `${type} in ${environment} has a connector. Edit that one.`);
    if (present && present.id === basedOn && present.source === source && !credential)
      return present.id;
    const before = basedOn ? await retire(tx, basedOn) : undefined;
    if (before && before.id !== present?.id)
      throw new Fault(
        "invalid_input",
        "A connector keeps its type and environment. Add another for these.",
      );
    if (before) await requireSameTarget(tx, read.value, before);
    const { id } = await tx.connectorVersion.create({
      data: {
        type,
        environment,
        source,
        definition,
        authorId: author.id,
        credential: credentialFor(read.value, credential, before),
      },
    });
    await record("connector.saved", {
      type,
      environment,
      before: basedOn ?? null,
      after: id,
      credentialSet: credential !== "",
    });
    return id;
  });
  await catchUpUnused({ type, environment });
  return { id };
}

export async function removeConnector(author: Manager, { id }: { id: string }): Promise<void> {
  requireRole(author, "admin");
  await audited(author, async (tx, record) => {
    await takeTurn(tx);
    const { type, environment } = await retire(tx, id);
    await record("connector.removed", { type, environment, before: id, after: null });
  });
  await catchUpUnused({ connectorId: id });
}
