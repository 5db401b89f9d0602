import { lstat, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Fault } from "@/lib/platform/fault";
import { isAlive } from "../system/is-alive";
import { layoutOf } from "./cluster-layout";
import { migrate } from "./migrate";
import { joinCluster, stopIfUnused } from "./private-cluster";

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
  const cluster = await joinCluster(folder).catch(async (error: unknown) => {
    await remove(folder);
    throw error;
  });
  const stop = async (): Promise<void> => {
    await cluster.leave();
    await remove(folder);
  };
  await migrate(cluster.url).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { url: cluster.url, lost: cluster.lost, stop };
}

/** Clears away what this user's killed processes left. A folder's name holds its maker's id. */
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
