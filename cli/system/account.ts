import { Fault } from "@/lib/platform/fault";
import { runProgram } from "./run-program";

export interface Account {
  uid: number;
  gid: number;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** PostgreSQL refuses to run as root, so root hands it to `postgres`. Others run it themselves. */
export async function postgresAccount(): Promise<Account | undefined> {
  if (!isRoot()) return undefined;
  const uid = await runProgram("id", ["-u", "postgres"]);
  const gid = await runProgram("id", ["-g", "postgres"]);
  if (!uid.ok || !gid.ok) {
    throw new Fault(
      "unavailable",
      "PostgreSQL cannot run as root, and there is no postgres account. Run `useradd --system postgres`, or run Countersign as an ordinary user.",
    );
  }
  return { uid: Number(uid.output), gid: Number(gid.output) };
}
