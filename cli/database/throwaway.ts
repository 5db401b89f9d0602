import { spawn, type ChildProcess } from "node:child_process";
import { lstat, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Fault } from "@/lib/platform/fault";
import { isAlive } from "../system/is-alive";
import { layoutOf, type Layout } from "./cluster-layout";
import { migrate } from "./migrate";
import { joinCluster, stopIfUnused, type PrivateCluster } from "./private-cluster";

export interface ThrowawayDatabase {
  url: string;
  lost: Promise<Fault>;
  stop: () => Promise<void>;
}

const prefix = "countersign-throwaway-";

/** A fresh, migrated private cluster, as durable as the real one. `stop` removes all of it. */
export async function startThrowawayDatabase(): Promise<ThrowawayDatabase> {
  await removeAbandoned();
  const folder = await mkdtemp(join(tmpdir(), `${prefix}${process.pid}-`));
  const watcher = removeAfterDeath(layoutOf(folder));
  let cluster: PrivateCluster | undefined;
  const stop = async (): Promise<void> => {
    await cluster?.leave();
    await remove(folder);
    watcher.kill();
  };
  try {
    cluster = await joinCluster(folder);
    await migrate(cluster.url);
    return { url: cluster.url, lost: cluster.lost, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A shell whose input ends when this process does, even by kill -9, and which then clears up. */
function removeAfterDeath({ dataFolder, cluster, socketFolder }: Layout): ChildProcess {
  const script = `read -r _; kill -QUIT "$(head -n 1 "$1/postmaster.pid")"; sleep 1; rm -rf "$0" "$2"`;
  const watcher = spawn("/bin/sh", ["-c", script, dataFolder, cluster, socketFolder], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Should it fail to start, the next throwaway database does its job.
  watcher.on("error", () => undefined).unref();
  return watcher;
}

/** Clears what outlived its watcher too, as in a power cut. A folder's name holds its maker's id. */
async function removeAbandoned(): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(prefix));
  // Another process may be clearing the same folder, and a leftover is no reason not to start.
  await Promise.allSettled(
    names.map(async (name) => {
      const folder = join(tmpdir(), name);
      const found = await lstat(folder);
      const ours = found.isDirectory() && found.uid === process.getuid?.();
      const maker = parseInt(name.slice(prefix.length));
      if (ours && maker > 0 && !isAlive(maker)) await remove(folder);
    }),
  );
}

async function remove(folder: string): Promise<void> {
  if (await stopIfUnused(layoutOf(folder))) await rm(folder, { recursive: true, force: true });
}
