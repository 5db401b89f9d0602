import { day, later } from "@/lib/gate/clocks";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import type { DeliveryStatus } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import type { Settings } from "./channel-input";
import { loadChannels } from "./channels";
import type { Topic } from "./notice";

const keptSeconds = 30 * day;
const shown = 50;

export interface LogEntry {
  id: string;
  at: string;
  topic: Topic;
  /** A webhook's type. */
  type?: string;
  /** The agent and the action type. */
  about?: string;
  to?: string;
  status: DeliveryStatus;
  attempts: number;
  dueAt: string;
  problem: string | null;
}

export interface ChannelSummary {
  id: string;
  settings: Settings;
  enabled: boolean;
  problem: string | null;
  counts: Partial<Record<DeliveryStatus, number>>;
  /** The latest, after whatever has failed. */
  log: LogEntry[];
}

async function logOf(channelId: string): Promise<LogEntry[]> {
  const latest = (where: object) =>
    runtime().db.delivery.findMany({
      where: { channelId, ...where },
      orderBy: { id: "desc" },
      take: shown,
      include: { proposal: { select: { type: true, agent: { select: { name: true } } } } },
    });
  const found = (await Promise.all([latest({}), latest({ status: "failed" })])).flat();
  const deliveries = [...new Map(found.map((one) => [one.id, one])).values()];
  const names = await namesOf(deliveries.flatMap(({ recipient }) => recipient || []));
  return deliveries.map(
    ({ id, topic, data, proposal, recipient, status, attempts, problem, ...times }) => ({
      ...{
        id,
        topic: topic as Topic,
        type: (data as { type?: string }).type,
        status,
        attempts,
        problem,
      },
      about: proposal ? `${proposal.agent.name}, ${proposal.type}` : undefined,
      to: names.get(recipient),
      at: (times.sentAt ?? times.createdAt).toISOString(),
      dueAt: times.dueAt.toISOString(),
    }),
  );
}

/** What a channel can be limited to. */
export type Filters = Record<"teams" | "agents", { id: string; name: string }[]>;

export async function listChannels(
  viewer: Viewer,
): Promise<{ channels: ChannelSummary[]; filters: Filters }> {
  requireRole(viewer, "admin");
  const { db } = runtime();
  const byName = { select: { id: true, name: true }, orderBy: { name: "asc" } } as const;
  const [teams, agents, stored, counts] = await Promise.all([
    db.team.findMany(byName),
    db.agent.findMany(byName),
    loadChannels(),
    db.delivery.groupBy({
      by: ["channelId", "status"],
      where: { topic: { not: "test" } },
      _count: true,
    }),
  ]);
  const channels = await Promise.all(
    stored.map(async ({ id, settings, enabled, problem }) => ({
      ...{ id, settings, enabled, problem, log: await logOf(id) },
      counts: Object.fromEntries(
        counts
          .filter(({ channelId }) => channelId === id)
          .map(({ status, _count }) => [status, _count]),
      ),
    })),
  );
  return { channels, filters: { teams, agents } };
}

export async function removeOldDeliveries(): Promise<void> {
  await runtime().db.delivery.deleteMany({
    where: { createdAt: { lt: later(await databaseTime(), -keptSeconds) } },
  });
}
