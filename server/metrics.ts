import { timingSafeEqual } from "node:crypto";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { lostInterval } from "@/lib/agents/lost-interval";
import { isOpen, statuses } from "@/lib/gate/proposal";
import { Fault } from "@/lib/platform/fault";
import { logTrouble } from "@/lib/platform/log-trouble";
import { runtime } from "@/lib/platform/runtime";
import { hashToken } from "@/lib/platform/tokens";

const ofThisNode = new Registry();
let watchingProcess = false;

export const requestSeconds = new Histogram({
  name: "countersign_request_duration_seconds",
  help: "Requests that this node answered. A long poll counts its wait.",
  labelNames: ["route", "status"],
  buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 35],
  registers: [ofThisNode],
});

/** Read at each scrape, so every node gives the same figures. */
async function readInstallation(register: Registry): Promise<void> {
  const { db } = runtime();
  const [open, unsent, failing, lost, { problem, stalled }] = await Promise.all([
    db.proposal.groupBy({
      by: "status",
      where: { endedAt: null },
      _count: true,
      _min: { createdAt: true },
    }),
    db.delivery.count({ where: { status: "pending" } }),
    db.channel.count({ where: { enabled: true, problem: { not: null } } }),
    lostInterval(),
    logTrouble(),
  ]);
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [register] });
  const counts = gauge("open_proposals", "Proposals that have not ended.", "status");
  const ages = gauge("oldest_open_proposal_seconds", "The age of the oldest of them.", "status");
  for (const status of statuses.filter(isOpen)) {
    const group = open.find((one) => one.status === status);
    const since = group?._min.createdAt;
    counts.set({ status }, group?._count ?? 0);
    ages.set({ status }, since ? (Date.now() - since.getTime()) / 1000 : 0);
  }
  gauge("unsent_notifications", "Deliveries that wait to be sent.").set(unsent);
  gauge("failing_channels", "Channels whose last attempt failed.").set(failing);
  gauge("log_unsound", "1 if the log's last verification failed.").set(problem ? 1 : 0);
  gauge("log_stalled", "1 if events have waited two minutes to be sealed.").set(stalled ? 1 : 0);
  gauge("restore_unacknowledged", "1 while a restore keeps every agent paused.").set(lost ? 1 : 0);
}

export async function metricsFor(token = ""): Promise<Response> {
  const { config, log } = runtime();
  if (!config.metricsToken)
    throw new Fault("not_found", "Metrics are off. Set COUNTERSIGN_METRICS_TOKEN.");
  if (!timingSafeEqual(Buffer.from(hashToken(token)), Buffer.from(hashToken(config.metricsToken))))
    throw new Fault(
      "unauthorized",
      "Send `Authorization: Bearer TOKEN`, with COUNTERSIGN_METRICS_TOKEN.",
    );
  if (!watchingProcess) collectDefaultMetrics({ register: ofThisNode });
  watchingProcess = true;

  const all = Registry.merge([ofThisNode]);
  const up = new Gauge({
    name: "countersign_database_up",
    help: "1 if the database answered.",
    registers: [all],
  });
  await readInstallation(all).then(
    () => up.set(1),
    (err: unknown) => log.warn({ err }, "Could not read the database for metrics"),
  );
  return new Response(await all.metrics(), { headers: { "content-type": all.contentType } });
}
