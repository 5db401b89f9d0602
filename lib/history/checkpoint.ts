import { createPublicKey, hash, sign, verify, type KeyObject } from "node:crypto";
import { Fault } from "@/lib/platform/fault";
import type { Tree } from "./merkle";

// The formats are c2sp.org/tlog-checkpoint and c2sp.org/signed-note.
const ed25519 = Buffer.of(1);
const notePattern = /^((\P{Cc}+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n)\n((?:— \S+ \S+\n)+)$/u;
const keyPattern = /^([^\s+\p{Cc}]+)\+[0-9a-f]{8}\+(A[A-Za-z0-9+/]{43})$/u;

export interface Checkpoint extends Tree {
  /** The log's name, which is also its key's. */
  origin: string;
  text: string;
  signatures: string[];
}

const idOf = (name: string, key: Buffer): Buffer =>
  hash("sha256", Buffer.concat([Buffer.from(`${name}\n`), key]), "buffer").subarray(0, 4);

function bytesOf(privateKey: KeyObject): Buffer {
  const { x = "" } = createPublicKey(privateKey).export({ format: "jwk" });
  return Buffer.concat([ed25519, Buffer.from(x, "base64url")]);
}

/** The public key, as the one line that a verifier is given. */
export function verifierKey(origin: string, privateKey: KeyObject): string {
  const key = bytesOf(privateKey);
  return `${origin}+${idOf(origin, key).toString("hex")}+${key.toString("base64")}`;
}

export function signCheckpoint(origin: string, tree: Tree, privateKey: KeyObject): string {
  const text = `${origin}\n${tree.size}\n${tree.root.toString("base64")}\n`;
  const signature = [idOf(origin, bytesOf(privateKey)), sign(null, Buffer.from(text), privateKey)];
  return `${text}\n— ${origin} ${Buffer.concat(signature).toString("base64")}\n`;
}

/** It forgives the line ends that mail and editors change. */
export function readCheckpoint(note: string): Checkpoint {
  const found = notePattern.exec(`${note.replaceAll("\r\n", "\n").trim()}\n`);
  if (!found) {
    throw new Fault(
      "invalid_input",
      "That is not a checkpoint. One has a name, a size and a hash on three lines, an empty line, and a signature that starts with —.",
    );
  }
  const [, text = "", origin = "", size, root = "", signatures = ""] = found;
  return {
    ...{ text, origin, size: Number(size), root: Buffer.from(root, "base64") },
    signatures: signatures.trim().split("\n"),
  };
}

export function isSignedBy({ origin, text, signatures }: Checkpoint, publicKey: string): boolean {
  const [, name, encoded] = keyPattern.exec(publicKey) ?? [];
  if (!name || !encoded) {
    throw new Fault(
      "invalid_input",
      "That is not a log's public key. Copy the whole line, NAME+ID+KEY, from History → Proof.",
    );
  }
  const bytes = Buffer.from(encoded, "base64");
  const x = bytes.subarray(1).toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  return signatures.some((line) => {
    const [, signer, signed = ""] = line.split(" ");
    const signature = Buffer.from(signed, "base64");
    return (
      signer === name &&
      origin === name &&
      signature.subarray(0, 4).equals(idOf(name, bytes)) &&
      verify(null, Buffer.from(text), key, signature.subarray(4))
    );
  });
}
