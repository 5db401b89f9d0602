import { hash } from "node:crypto";
import type { Content } from "@/lib/gate/content";
import { verifyDecisionProof } from "@/lib/gate/proof";
import { Fault } from "@/lib/platform/fault";
import { isSignedBy, readCheckpoint, type Checkpoint } from "./checkpoint";
import { dataOf, entryFormat, hashOf, type Entry, type Receipt, type Signed } from "./formats";
import { append, inclusionPath, isConsistent, isIncluded, rootOf, subtreeFrom } from "./merkle";

/** What the verifier has from elsewhere. */
export interface Trusted {
  key?: string;
  earlier?: Checkpoint;
}

export interface Verified {
  checkpoint: Checkpoint;
  key: string;
  /** For a receipt. */
  proposalId?: string;
  entries: number;
  contents: { checked: number; absent: number };
  passkeys: number;
}

const unsound = (message: string): Fault => new Fault("unsound", message);
const bad = ({ index, event }: Entry, why: string): Fault =>
  unsound(`Entry ${index} (event ${event.id}) ${why}.`);
const edited = "is not what the checkpoint signed: it, or its proof, has been changed";
const decoded = (proof: string[]): Buffer[] => proof.map((one) => Buffer.from(one, "base64"));

function begin(signed: Signed, { key = signed.key, earlier }: Trusted): Verified {
  const checkpoint = readCheckpoint(signed.checkpoint);
  if (!isSignedBy(checkpoint, key))
    throw unsound("The checkpoint has been changed, or was signed by another key.");
  if (earlier && earlier.origin !== checkpoint.origin)
    throw unsound("The earlier checkpoint is of another log.");
  if (earlier && earlier.size > checkpoint.size) {
    throw unsound(
      `Entry ${checkpoint.size} is missing: the earlier checkpoint has ${earlier.size} entries. The log has been cut short, unless this copy was made before that checkpoint.`,
    );
  }
  return { checkpoint, key, entries: 0, contents: { checked: 0, absent: 0 }, passkeys: 0 };
}

/** Checks what comes with an entry that is known to be in the log. `holders` says whose keys are whose. */
async function checkContent(entry: Entry, tally: Verified, holders: Set<string>): Promise<void> {
  const { event, content = {} } = entry;
  const { content: hashes = {}, decision: kind = "", personId, publicKey } = dataOf(event);
  for (const [name, { salt, body }] of Object.entries(content)) {
    if (hash("sha256", salt + body, "base64url") !== hashes[name])
      throw bad(entry, "comes with content that does not match its hash");
  }
  tally.entries += 1;
  tally.contents.checked += Object.keys(content).length;
  tally.contents.absent += Object.keys(hashes).length - Object.keys(content).length;
  if (event.type === "passkey.added") holders.add([personId, publicKey].join());
  const seen = content.decision && (JSON.parse(content.decision.body) as Content["decision"]);
  if (seen?.proof?.kind !== "passkey") return;
  const decision = { proposalId: event.proposalId ?? "", personId: event.actorId ?? "", kind };
  if (!(await verifyDecisionProof(decision, seen)))
    throw bad(entry, "is a decision that its passkey did not sign");
  if (!holders.has([event.actorId, seen.proof.publicKey].join()))
    throw bad(entry, "is signed by a passkey that no earlier entry gives to its decider");
  tally.passkeys += 1;
}

const rewritten = ({ size }: Checkpoint): Fault =>
  unsound(
    `The log has been rewritten: its first ${size} entries differ from the earlier checkpoint.`,
  );

/** Checks each entry against the signed root as it comes, so the first that fails is the first bad one. */
export async function verifyLog(
  signed: Signed,
  entries: AsyncIterable<unknown>,
  trusted: Trusted = {},
): Promise<Verified> {
  const [tally, holders] = [begin(signed, trusted), new Set<string>()];
  const [{ size, root }, { earlier }] = [tally.checkpoint, trusted];
  /** The proven hashes of the subtrees still to come, by their first leaf. */
  const ahead = new Map([[0, root]]);
  const peaks: Buffer[] = [];
  for await (const given of entries) {
    const [index, entry] = [tally.entries, entryFormat.safeParse(given).data];
    if (index >= size) throw unsound(`Entry ${index} was added: the checkpoint ends before it.`);
    if (!entry) throw unsound(`Entry ${index} cannot be read: it has been changed or cut short.`);
    if (entry.index !== index)
      throw unsound(`Entry ${index} has been removed or moved: ${entry.index} is in its place.`);
    const [leaf, proof] = [hashOf(entry.event), decoded(entry.proof)];
    const within = subtreeFrom(index, size);
    if (!isIncluded({ index, leaf, proof }, within, ahead.get(index) ?? Buffer.of()))
      throw bad(entry, edited);
    ahead.delete(index);
    for (const [at, [start]] of inclusionPath(index, within).entries())
      ahead.set(start, proof[at] ?? Buffer.of());
    await checkContent(entry, tally, holders);
    if (earlier && index < earlier.size) append(peaks, index, leaf);
  }
  if (tally.entries < size)
    throw unsound(`Entry ${tally.entries} is missing: the log has been cut short of ${size}.`);
  if (earlier && !rootOf(peaks).equals(earlier.root)) throw rewritten(earlier);
  return tally;
}

export async function verifyReceipt(
  { proposalId, entries, since, ...signed }: Omit<Receipt, "entries"> & { entries: unknown[] },
  trusted: Trusted = {},
): Promise<Verified> {
  const [tally, holders] = [{ ...begin(signed, trusted), proposalId }, new Set<string>()];
  const [{ checkpoint }, { earlier }] = [tally, trusted];
  let [last, created] = [-1, false];
  for (const given of entries) {
    const entry = entryFormat.safeParse(given).data;
    if (!entry) throw unsound(`Item ${tally.entries + 1} of the receipt is not an entry.`);
    const { index, event } = entry;
    const claim = { index, leaf: hashOf(event), proof: decoded(entry.proof) };
    if (!isIncluded(claim, [0, checkpoint.size], checkpoint.root)) throw bad(entry, edited);
    if (index <= last) throw bad(entry, "has been moved or repeated");
    if (event.proposalId !== proposalId && event.type !== "passkey.added")
      throw bad(entry, "is not about this proposal");
    await checkContent(entry, tally, holders);
    [last, created] = [index, created || event.type === "proposal.created"];
  }
  if (!created) throw unsound("The entry that made this proposal has been removed.");
  if (!earlier) return tally;
  const proof = since?.size === earlier.size ? since.proof : undefined;
  if (!proof && earlier.size < checkpoint.size) {
    throw new Fault(
      "invalid_input",
      `This receipt holds no proof from that checkpoint. Download it again, with ?since=${earlier.size} after its address.`,
    );
  }
  if (!isConsistent(earlier, checkpoint, decoded(proof ?? []))) throw rewritten(earlier);
  return tally;
}
