import { spawn } from "node:child_process";
import { once } from "node:events";
import { chown, lstat, mkdir, open, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "@/lib/platform/fault";
import { postgresAccount } from "../system/account";
import { isAlive } from "../system/is-alive";
import { runProgram } from "../system/run-program";
import { clusterPort, type Layout } from "./cluster-layout";
import { postgresOfVersion } from "./find-postgres";

/** The id of the cluster's server, if it runs. After a crash its file may name any process. */
export async function runningPostgres({ cluster }: Layout): Promise<number | undefined> {
  const pid = parseInt(await readFile(join(cluster, "postmaster.pid"), "utf8").catch(() => ""));
  if (!(pid > 0 && isAlive(pid))) return undefined;
  const { ok, output } = await runProgram("ps", ["-o", "stat=,comm=", "-p", String(pid)]);
  // Where there is no `ps` to say otherwise, the file is believed.
  return !ok || /^[^Z].*postgres/.test(output) ? pid : undefined;
}

/** Starts the server in a session of its own: it outlives Ctrl-C until its users have drained. */
export async function spawnPostgres(layout: Layout): Promise<{ hasExited(): boolean }> {
  const version = Number(await readFile(join(layout.cluster, "PG_VERSION"), "utf8"));
  const programs = await postgresOfVersion(version);
  const account = await postgresAccount();
  await rm(join(layout.cluster, "postmaster.pid"), { force: true });
  await rm(join(layout.socketFolder, `.s.PGSQL.${clusterPort}.lock`), { force: true });

  const settings = {
    listen_addresses: "",
    port: clusterPort,
    unix_socket_directories: layout.socketFolder,
    fsync: "on",
    // A failed statement and its details would put the content of proposals in the log.
    log_min_error_statement: "panic",
    log_error_verbosity: "terse",
    log_checkpoints: "off",
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const log = await open(layout.log, "a", 0o600);
  try {
    const server = spawn(join(programs, "postgres"), ["-D", layout.cluster, ...flags], {
      ...account,
      cwd: "/",
      env: { LC_ALL: "C", NODE_ENV: process.env.NODE_ENV },
      detached: true,
      stdio: ["ignore", log.fd, log.fd],
    });
    server.unref();
    await once(server, "spawn");
    return { hasExited: () => server.exitCode !== null || server.signalCode !== null };
  } finally {
    await log.close();
  }
}

export async function stopPostgres(layout: Layout): Promise<void> {
  const pid = await runningPostgres(layout);
  if (pid !== undefined) process.kill(pid, "SIGINT");
  while (await runningPostgres(layout)) await sleep(25);
  if (layout.socketFolder !== layout.cluster) {
    await rm(layout.socketFolder, { recursive: true, force: true });
  }
}

/** The folder may lie in /tmp, where someone else could have made it first. */
export async function secureSocketFolder({ socketFolder }: Layout): Promise<void> {
  const account = await postgresAccount();
  const created = await mkdir(socketFolder, { recursive: true, mode: 0o700 });
  if (created && account) await chown(socketFolder, account.uid, account.gid);
  const found = await lstat(socketFolder);
  const owner = account?.uid ?? process.getuid?.();
  if (!found.isDirectory() || found.uid !== owner || (found.mode & 0o077) !== 0) {
    throw new Fault(
      "unavailable",
      `${socketFolder} must be a folder that only PostgreSQL's account (uid ${String(owner)}) can enter. Correct its owner and set its mode to 700.`,
    );
  }
}
