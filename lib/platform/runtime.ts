import type { Pool } from "pg";
import type { Logger } from "pino";
import type { PrismaClient } from "./generated/client";
import type { Signals } from "./signals";

export interface Config {
  /** The public origin, with no trailing slash. */
  url: string;
  databaseUrl: string;
  secret: string;
  /** The private hosts, addresses and ranges that users may have Countersign call. */
  allowPrivate?: string[];
  /** Without it there are no metrics. */
  metricsToken?: string;
  logLevel?: string;
  /** Only the demo sets this. It offers the accounts for sign-in with one click. */
  demo: boolean;
  /** Where `package.json`, the built pages and the migrations are. */
  packageRoot: string;
}

/** What a process has one of. `openRuntime` creates it. */
export interface Runtime {
  config: Config;
  pool: Pool;
  db: PrismaClient;
  signals: Signals;
  log: Logger;
  /** The server is stopping, so whatever waits should end. */
  draining: boolean;
}

// lib/ is loaded twice, by the server and by Next.js, so a module variable would not be shared.
const slot = Symbol.for("countersign.runtime");
const holder = globalThis as { [slot]?: Runtime };

export function runtime(): Runtime {
  const current = holder[slot];
  if (!current) throw new Error("Countersign is not running. Start it with `countersign start`.");
  return current;
}

export function setRuntime(next: Runtime | undefined): void {
  holder[slot] = next;
}
