import { fork } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { join } from "node:path";
import { Countersign } from "@countersign/sdk";
import { startThrowawayDatabase } from "@/cli/database/throwaway";
import { measureCycles } from "./cycles";
import type { Ready } from "./node";
import { measurePackets } from "./packets";

const named = process.argv.slice(2);
const wanted = (part: string): boolean => named.length === 0 || named.includes(part);

const database = await startThrowawayDatabase();
const node = fork(join(import.meta.dirname, "node.ts"), [database.url]);
try {
  const [{ url, keys }] = (await once(node, "message")) as [Ready];
  console.log(`${cpus().length} × ${cpus()[0]?.model ?? "unknown"}, Node.js ${process.version}`);
  const agents = keys.map((key) => new Countersign({ url, key }));
  if (wanted("cycles")) await measureCycles(agents, ({ id, digest }) => node.send({ id, digest }));
  if (wanted("packets")) await measurePackets(database.url, keys[0] ?? "");
} finally {
  node.disconnect();
  await once(node, "exit");
  await database.stop();
}
