import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";

/** Where the private PostgreSQL of one data folder keeps its things. */
export interface Layout {
  dataFolder: string;
  cluster: string;
  /** Only PostgreSQL's own account can enter it, which is what stands in for a password. */
  socketFolder: string;
  log: string;
}

/** It only names the socket: the cluster listens on no network address. */
export const clusterPort = 5432;
export const superuser = "countersign";

export function layoutOf(folder: string): Layout {
  const dataFolder = realpathSync(folder);
  const cluster = join(dataFolder, "postgres");
  // A socket's path holds about 100 bytes, and PostgreSQL parses the folder's name as a list.
  const fits = /^[\w ./-]{1,85}$/.test(cluster);
  const digest = createHash("sha256").update(cluster).digest("hex").slice(0, 16);
  return {
    dataFolder,
    cluster,
    socketFolder: fits ? cluster : `/tmp/countersign-socket-${digest}`,
    log: join(dataFolder, "postgres.log"),
  };
}

export function urlOf({ socketFolder }: Layout, database: string): string {
  const host = encodeURIComponent(socketFolder);
  return `postgresql://${superuser}@localhost:${clusterPort}/${database}?host=${host}&sslmode=disable`;
}
