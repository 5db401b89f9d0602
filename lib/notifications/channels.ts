import { randomBytes } from "node:crypto";
import type { z } from "zod";
import { day, later, minute } from "@/lib/gate/clocks";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { reachableAddresses } from "@/lib/platform/addresses";
import { audited, databaseTime, takeTurn, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Channel as Row, Prisma } from "@/lib/platform/generated/client";
import { whyUnreachable } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import { seal, unseal } from "@/lib/platform/secrets";
import { hostOf, type channelInput, type Settings } from "./channel-input";

export type Channel = Omit<Row, "settings"> & { settings: Settings };

/** A node that dies while sending holds a channel no longer than this. */
export const leaseSeconds = 2 * minute;

export const openCredential = (sealed: string | null): string =>
  sealed ? unseal("channel", sealed) : "";
const newSigningSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

export async function loadChannels(
  where: Prisma.ChannelWhereInput = {},
  db: Transaction = runtime().db,
): Promise<Channel[]> {
  // Only `saveChannel` writes settings, and it has parsed them.
  return (await db.channel.findMany({ where, orderBy: { id: "asc" } })) as Channel[];
}

export async function findChannel(id: string, db?: Transaction): Promise<Channel> {
  const [channel] = await loadChannels({ id }, db);
  if (channel) return channel;
  throw new Fault("not_found", "That channel has been removed. Reload the page.");
}

/** Where a credential goes. Whoever changes this must know the credential, or they could have it sent to them. */
function destinationOf(settings: Settings): string {
  return settings.kind === "email"
    ? `${settings.host} ${settings.port} ${settings.user}`
    : settings.url;
}

function credentialFor(settings: Settings, typed: string, before?: Channel): string | null {
  if (settings.kind === "email" && !settings.user) return null;
  if (typed) return seal("channel", settings.kind === "email" ? typed : typed.trim());
  if (
    before &&
    (settings.kind === "webhook" || destinationOf(before.settings) === destinationOf(settings))
  )
    return before.credential;
  const what = settings.kind === "email" ? "password" : "bot token";
  throw new Fault(
    "invalid_input",
    `Enter the ${what}${before ? " again, since it would go to another place" : ""}.`,
  );
}

/** What an audit event says of a channel. An address's path can be a secret. */
function onRecord(settings: Settings): Record<"kind" | "host", string> {
  const codes = ["withSentence", "port", "security", "teamId", "direct", "agentId"];
  const kept = Object.entries(settings).filter(([key]) => codes.includes(key));
  return { kind: settings.kind, host: hostOf(settings), ...Object.fromEntries(kept) };
}

/** What waits is tried again at once, as after the cause of a failure has been mended. */
async function hurry(tx: Transaction, channelId: string): Promise<void> {
  const now = await databaseTime(tx);
  await tx.delivery.updateMany({
    where: { channelId, status: "pending", dueAt: { gt: now } },
    data: { dueAt: now },
  });
  // A shorter rest could be the lease of a node that is sending.
  await tx.channel.updateMany({
    where: { id: channelId, busyUntil: { gt: later(now, leaseSeconds) } },
    data: { busyUntil: null },
  });
}

/** Returns a new webhook's signing secret, which cannot be shown again. */
export async function saveChannel(
  viewer: Viewer,
  { id, credential: typed, ...settings }: z.output<typeof channelInput>,
): Promise<{ id: string; secret?: string }> {
  requireRole(viewer, "admin");
  await reachableAddresses(hostOf(settings)).catch((error: unknown) => {
    throw new Fault("invalid_input", whyUnreachable(hostOf(settings), error));
  });
  const { kind } = settings;
  const secret = kind === "webhook" && !id ? newSigningSecret() : undefined;
  const saved = await audited(viewer, async (tx, record) => {
    await takeTurn(tx);
    const before = id ? await findChannel(id, tx) : undefined;
    if (before && before.kind !== kind)
      throw new Fault("conflict", "A channel keeps its kind. Add a new one.");
    if (!before && kind === "email" && (await tx.channel.count({ where: { kind } })) > 0)
      throw new Fault("conflict", "Email is already set up. Edit that channel instead.");
    const credential = credentialFor(settings, kind === "webhook" ? (secret ?? "") : typed, before);
    const data = { kind, settings, credential };
    const { id: channelId } = await (id
      ? tx.channel.update({ where: { id }, data })
      : tx.channel.create({ data }));
    await hurry(tx, channelId);
    await record("channel.saved", {
      channelId,
      before: before ? onRecord(before.settings) : null,
      after: onRecord(settings),
      credentialSet: kind !== "webhook" && typed !== "" && credential !== null,
    });
    return { id: channelId, secret };
  });
  runtime().signals.send("job:notify");
  return saved;
}

async function changeChannel(
  viewer: Viewer,
  id: string,
  event: `channel.${"enabled" | "disabled" | "removed" | "retried" | "secret_rotated"}`,
  change: (tx: Transaction, channel: Channel) => Promise<unknown>,
): Promise<void> {
  requireRole(viewer, "admin");
  await audited(viewer, async (tx, record) => {
    const channel = await findChannel(id, tx);
    await change(tx, channel);
    await record(event, { channelId: id, ...onRecord(channel.settings) });
  });
  runtime().signals.send("job:notify");
}

export function setChannelEnabled(
  viewer: Viewer,
  { id, enabled }: { id: string; enabled: boolean },
): Promise<void> {
  return changeChannel(viewer, id, enabled ? "channel.enabled" : "channel.disabled", async (tx) => {
    await tx.channel.update({ where: { id }, data: { enabled } });
    await hurry(tx, id);
  });
}

export function removeChannel(viewer: Viewer, { id }: { id: string }): Promise<void> {
  return changeChannel(viewer, id, "channel.removed", (tx) => tx.channel.delete({ where: { id } }));
}

/** Tries again whatever waits, and whatever was given up. */
export function retryChannel(viewer: Viewer, { id }: { id: string }): Promise<void> {
  return changeChannel(viewer, id, "channel.retried", async (tx) => {
    await tx.delivery.updateMany({
      where: { channelId: id, status: "failed", topic: { not: "test" } },
      data: { status: "pending", attempts: 0 },
    });
    await hurry(tx, id);
  });
}

/** For a day, calls are signed with the old secret too. */
export async function rotateSecret(viewer: Viewer, { id }: { id: string }): Promise<string> {
  const secret = newSigningSecret();
  await changeChannel(viewer, id, "channel.secret_rotated", async (tx, { kind, credential }) => {
    if (kind !== "webhook") throw new Fault("conflict", "Only a webhook has a signing secret.");
    const former = {
      formerCredential: credential,
      formerUntil: later(await databaseTime(tx), day),
    };
    await tx.channel.update({
      where: { id },
      data: { ...former, credential: seal("channel", secret) },
    });
  });
  return secret;
}
