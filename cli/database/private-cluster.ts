import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { lock } from "proper-lockfile";
import { Fault } from "@/lib/platform/fault";
import { createDataFolder } from "../data-folder";
import { tell } from "../print";
import { layoutOf, urlOf, type Layout } from "./cluster-layout";
import { createCluster } from "./create-cluster";
import {
  runningPostgres,
  secureSocketFolder,
  spawnPostgres,
  stopPostgres,
} from "./postgres-process";

export interface PrivateCluster {
  url: string;
  /** Refuses if another process serves from this cluster. */
  claimService: () => Promise<void>;
  /** Settles, with what to tell the operator, if the server goes away while it is in use. */
  lost: Promise<Fault>;
  /** Stops the server, unless another process still uses it. */
  leave: () => Promise<void>;
}

// Advisory locks end with their connection, so a process that is killed leaves no claim behind.
const inUse = 1;
const serving = 2;
const database = "countersign";
const startWithinMs = 120_000;

/** Joins the data folder's PostgreSQL, after creating and starting it if need be. */
export async function joinCluster(dataFolder: string): Promise<PrivateCluster> {
  if (process.platform === "win32") {
    throw new Fault("unavailable", "On Windows, set DATABASE_URL or run Countersign in WSL.");
  }
  await createDataFolder(dataFolder);
  const layout = layoutOf(dataFolder);
  const client = await exclusively(layout, async () => {
    if (!existsSync(layout.cluster)) {
      tell(`Creating a private PostgreSQL database in ${layout.dataFolder}`);
      await createCluster(layout);
    }
    const client = await startAndConnect(layout);
    await client.query("SELECT pg_advisory_lock_shared($1)", [inUse]);
    const existing = await client.query("SELECT FROM pg_database WHERE datname = $1", [database]);
    if (!existing.rowCount) await client.query(`CREATE DATABASE ${database}`);
    return client;
  });

  return {
    url: urlOf(layout, database),
    claimService: () => claimService(layout, client),
    lost: new Promise((resolve) => {
      client.on("error", () => resolve(failure(layout, "stopped unexpectedly")));
    }),
    leave: async () => {
      // Unlocked first, since the server notices a closed connection only a moment later.
      await client.query("SELECT pg_advisory_unlock_all()").catch(() => undefined);
      await client.end();
      await stopIfUnused(layout);
    },
  };
}

/** False if some process is using the cluster, which then keeps running. */
export function stopIfUnused(layout: Layout): Promise<boolean> {
  return exclusively(layout, async () => {
    const client = await connect(layout);
    const unused = !client || (await tryLock(client, inUse));
    await client?.end();
    if (unused) await stopPostgres(layout);
    return unused;
  });
}

async function claimService(layout: Layout, client: pg.Client): Promise<void> {
  if (await tryLock(client, serving)) {
    await client.query("SELECT set_config('application_name', $1, false)", [String(process.pid)]);
    return;
  }
  const { rows } = await client.query<{ pid: string }>(
    `SELECT application_name AS pid FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE locktype = 'advisory' AND objid = $1 AND datname = current_database()`,
    [serving],
  );
  const holder = rows[0]?.pid ? ` (process ${rows[0].pid})` : "";
  throw new Fault(
    "conflict",
    `Countersign is already running on ${layout.dataFolder}${holder}. Stop it first, or set another COUNTERSIGN_DATA_DIR.`,
  );
}

async function startAndConnect(layout: Layout): Promise<pg.Client> {
  await secureSocketFolder(layout);
  let deadline = Date.now() + startWithinMs;
  let server: { hasExited(): boolean } | undefined;
  let attempts = 0;
  for (;;) {
    const client = await connect(layout);
    if (client) return client;
    if (Date.now() > deadline) throw failure(layout, "does not answer");
    if (server?.hasExited()) {
      // The workers of a killed server hold its memory until they notice that it is gone.
      if (++attempts === 4) throw failure(layout, "did not start");
      server = undefined;
      await sleep(500);
    }
    if (!server && !(await runningPostgres(layout))) {
      server = await spawnPostgres(layout);
      deadline = Date.now() + startWithinMs;
    }
    await sleep(25);
  }
}

async function connect(layout: Layout): Promise<pg.Client | undefined> {
  const connectionString = urlOf(layout, "postgres");
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  // A query reports its own failure, and an idle connection's must not end the process.
  client.on("error", () => undefined);
  return client.connect().then(
    () => client,
    () => undefined,
  );
}

async function tryLock(client: pg.Client, key: number): Promise<boolean> {
  return (await client.query("SELECT WHERE pg_try_advisory_lock($1)", [key])).rowCount === 1;
}

/** Starting, joining and stopping take turns, so nobody joins a server that is about to stop. */
async function exclusively<T>(layout: Layout, work: () => Promise<T>): Promise<T> {
  const unlock = await lock(layout.cluster, {
    realpath: false,
    retries: { retries: 3000, factor: 1, minTimeout: 100 },
  });
  try {
    return await work();
  } finally {
    await unlock();
  }
}

function failure({ log }: Layout, what: string): Fault {
  return new Fault("unavailable", `The private PostgreSQL ${what}. See ${log} for the reason.`);
}
