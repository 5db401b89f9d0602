import { lostInterval } from "@/lib/agents/lost-interval";
import { logTrouble } from "@/lib/platform/log-trouble";
import { runtime } from "@/lib/platform/runtime";
import { unseal } from "@/lib/platform/secrets";

export type Finding = [level: "ok" | "note" | "fault", text: string];

const faultsOr = (faults: string[], fine: string): Finding[] =>
  faults.length > 0 ? faults.map((text) => ["fault", text]) : [["ok", fine]];

async function secret(): Promise<Finding[]> {
  const { rows } = await runtime().pool.query<
    Record<"purpose" | "sealed" | "what" | "remedy", string>
  >(`
    SELECT 'channel' AS purpose, credential AS sealed, 'The ' || kind || ' channel''s credential' AS what,
      'enter it again under Settings, Notifications' AS remedy FROM channels WHERE credential <> ''
    UNION ALL SELECT 'connector', credential, 'The credential for ' || type || ' in ' || environment,
      'enter it again under Settings, Connectors' FROM connector_versions WHERE credential <> ''
    UNION ALL SELECT 'single sign-on client secret', "sealedSecret", 'The single sign-on client secret',
      'enter it again under Settings, Sign-in' FROM sign_on
    UNION ALL SELECT 'log key', "privateKey", 'The audit log''s key',
      'run \`countersign audit new-key\`' FROM log_head
    UNION ALL SELECT 'signing key', "privateKey", 'The signing key ' || id,
      'run \`countersign signing-key withdraw ' || id || '\`' FROM signing_keys`);
  const faults = rows.flatMap(({ purpose, sealed, what, remedy }) => {
    try {
      unseal(purpose, sealed);
      return [];
    } catch {
      return [
        `${what} does not open with this secret. Bring back the earlier secret, or ${remedy}.`,
      ];
    }
  });
  return faultsOr(faults, `It opens every stored credential (${rows.length}).`);
}

async function runningNodes(): Promise<{ settled: boolean }[]> {
  const { rows } = await runtime().pool.query<{ settled: boolean }>(`
    SELECT backend_start < now() - interval '3 min' AS settled FROM pg_stat_activity
    WHERE datname = current_database() AND query = 'LISTEN countersign'`);
  return rows;
}

async function jobs(): Promise<Finding[]> {
  const { pool } = runtime();
  const nodes = await runningNodes();
  if (nodes.length === 0)
    return [["note", "No node is running, so nothing is sent. Run `countersign start`."]];
  const ticks = await pool.query(`SELECT FROM graphile_worker._private_known_crontabs
    WHERE last_execution > now() - interval '3 min'`);
  const { rows } = await pool.query<{ task: string; failed: boolean }>(`
    SELECT DISTINCT task_identifier AS task, last_error IS NOT NULL AS failed FROM graphile_worker.jobs
    WHERE last_error IS NOT NULL AND updated_at > now() - interval '1 hour'
      OR attempts = 0 AND run_at < now() - interval '3 min' ORDER BY 1`);
  const faults = rows.map(({ task, failed }) =>
    failed
      ? `The job ${task} failed in the last hour. Look for "A job failed" in the log.`
      : `The job ${task} has waited over three minutes. Read the log, and restart the service.`,
  );
  if (ticks.rowCount === 0 && nodes.some(({ settled }) => settled))
    faults.push(
      "No job has been scheduled for three minutes. Read the log, and restart the service.",
    );
  return faultsOr(faults, `They are on time. Nodes running: ${nodes.length}.`);
}

async function channels(): Promise<Finding[]> {
  const { db, config } = runtime();
  const page = `${config.url}/settings/notifications`;
  const enabled = await db.channel.findMany({ where: { enabled: true } });
  if (enabled.length === 0)
    return [["note", `None is on, so nobody is told of proposals. Add one at ${page}.`]];
  return faultsOr(
    enabled
      .filter(({ problem }) => problem)
      .map(({ kind }) => `The ${kind} channel's last attempt failed. See why at ${page}.`),
    "None failed at its last attempt.",
  );
}

async function log(): Promise<Finding[]> {
  const { problem, stalled } = await logTrouble();
  const page = `${runtime().config.url}/history/proof`;
  const found: Finding[] = [];
  if (problem) found.push(["fault", `Its last verification failed. ${problem} See ${page}.`]);
  if (stalled)
    found.push(
      (await runningNodes()).length > 0
        ? ["fault", `Events have waited over two minutes to be sealed. See why at ${page}.`]
        : ["note", "Events wait unsealed until a node runs."],
    );
  return found.length > 0
    ? found
    : [["ok", "No event is overdue for sealing, and no failed verification is on record."]];
}

async function restore(): Promise<Finding[]> {
  if (!(await lostInterval())) return [];
  return [
    [
      "fault",
      `Every agent is paused until an admin acknowledges it at ${runtime().config.url}/restore.`,
    ],
  ];
}

/** What `countersign doctor` asks of an open installation. Each only reads. */
export const checks: Record<string, () => Promise<Finding[]>> = {
  secret,
  jobs,
  channels,
  log,
  restore,
};
