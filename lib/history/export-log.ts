import { audited, type Actor } from "@/lib/platform/audit";
import { readCheckpoint } from "./checkpoint";
import { allEntries } from "./entries";
import { sealEvents } from "./seal";

/** The lines of an export, of which the record of this export is one. Run state is never given. */
export async function* exportLog(actor: Actor, withContent: boolean): AsyncGenerator<string> {
  await audited(actor, (_, record) => record("log.exported", { withContent }));
  const { publicKey: key, checkpoint } = await sealEvents();
  yield `${JSON.stringify({ format: "countersign-log/1", key, checkpoint })}\n`;
  const gives = withContent ? (name: string) => name !== "state" : undefined;
  for await (const entry of allEntries(readCheckpoint(checkpoint).size, gives))
    yield `${JSON.stringify(entry)}\n`;
}
