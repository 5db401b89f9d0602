import { chmod, chown, mkdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { Fault } from "@/lib/platform/fault";
import { reasonOf } from "../print";
import { postgresAccount, type Account } from "../system/account";
import { runProgram } from "../system/run-program";
import { superuser, type Layout } from "./cluster-layout";
import { anyPostgres } from "./find-postgres";

/** Runs `initdb` beside the cluster's place and moves the result in, so none is ever half made. */
export async function createCluster({ dataFolder, cluster }: Layout): Promise<void> {
  const programs = await anyPostgres();
  const account = await postgresAccount();
  if (account) await admit(account, dataFolder);

  const draft = `${cluster}-draft`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  if (account) await chown(draft, account.uid, account.gid);
  const locale = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  const { ok, output } = await runProgram(
    join(programs, "initdb"),
    [
      ...["--pgdata", draft, "--username", superuser, "--data-checksums"],
      ...["--encoding", "UTF8", "--locale", locale],
      ...["--auth-local", "trust", "--auth-host", "reject"],
    ],
    { ...account, cwd: "/", env: { NODE_ENV: process.env.NODE_ENV } },
  );
  if (!ok) {
    const reason = reasonOf(/(?:error|FATAL): +(.*)/.exec(output)?.[1] ?? output);
    throw new Fault(
      "unavailable",
      `Cannot create a database in ${dataFolder} (${reason}). Choose another COUNTERSIGN_DATA_DIR, or set DATABASE_URL.`,
    );
  }
  await rename(draft, cluster);
}

/** Lets the account pass through the data folder without listing it. Its parents are not ours. */
async function admit(account: Account, dataFolder: string): Promise<void> {
  await chmod(dataFolder, (await stat(dataFolder)).mode | 0o011);
  const { ok } = await runProgram("/bin/sh", ["-c", 'cd "$0"', dataFolder], account);
  if (!ok) {
    throw new Fault(
      "invalid_input",
      `PostgreSQL runs as the postgres account, which cannot enter ${dataFolder}. Set COUNTERSIGN_DATA_DIR to a place that it can reach, such as /var/lib/countersign.`,
    );
  }
}
