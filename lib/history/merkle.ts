import { hash } from "node:crypto";

/** The leaves from `start` up to, but without, `end`. Sizes pass 2³², so nothing here shifts bits. */
export type Range = [start: number, end: number];

const sha256 = (...parts: Uint8Array[]): Buffer => hash("sha256", Buffer.concat(parts), "buffer");

// RFC 9162, section 2.1.1.
export const leafHash = (leaf: string): Buffer => sha256(Buffer.of(0), Buffer.from(leaf));
const nodeHash = (left: Buffer, right: Buffer): Buffer => sha256(Buffer.of(1), left, right);

/** Where a subtree of two leaves or more divides: after the largest power of two below its size. */
function splitOf([start, end]: Range): number {
  let width = 1;
  while (width * 2 < end - start) width *= 2;
  return start + width;
}

/** The complete subtrees that make up a subtree, largest first. */
export function peaksOf([start, end]: Range): Range[] {
  if (start === end) return [];
  const split = splitOf([start, end + 1]);
  return [[start, split], ...peaksOf([split, end])];
}

export function rootOf(peaks: Buffer[]): Buffer {
  return peaks.length === 0 ? sha256() : peaks.reduceRight((right, left) => nodeHash(left, right));
}

/** Adds a leaf to the peaks of the `index` before it. Returns the subtrees that end with it. */
export function append(peaks: Buffer[], index: number, leaf: Buffer): Buffer[] {
  const completed = [leaf];
  let top = leaf;
  for (let rest = index; rest % 2 === 1; rest = (rest - 1) / 2) {
    top = nodeHash(peaks.pop() ?? Buffer.of(), top);
    completed.push(top);
  }
  peaks.push(top);
  return completed;
}

/** The subtrees whose hashes lead from a leaf to the root of `within`, lowest first (2.1.3.1). */
export function inclusionPath(index: number, within: Range): Range[] {
  const [start, end] = within;
  if (end - start <= 1) return [];
  const split = splitOf(within);
  return index < split
    ? [...inclusionPath(index, [start, split]), [split, end]]
    : [...inclusionPath(index, [split, end]), [start, split]];
}

export function isIncluded(
  { index, leaf, proof }: { index: number; leaf: Buffer; proof: Buffer[] },
  within: Range,
  root: Buffer,
): boolean {
  const path = inclusionPath(index, within);
  if (index < within[0] || index >= within[1] || proof.length !== path.length) return false;
  const onRight = path.map(([start]) => start > index);
  return proof
    .reduce((own, other, at) => (onRight[at] ? nodeHash(own, other) : nodeHash(other, own)), leaf)
    .equals(root);
}

/** The largest subtree that begins with this leaf. The leaves before it have proved its hash. */
export function subtreeFrom(index: number, size: number): Range {
  let width = 1;
  while (width < size && index % (width * 2) === 0) width *= 2;
  return [index, Math.min(index + width, size)];
}

/** The subtrees whose hashes show that a tree begins with that of `earlier` leaves (2.1.4.1). */
export function consistencyPath(earlier: number, within: Range): Range[] {
  const [start, end] = within;
  if (earlier === 0) return [];
  if (earlier >= end) return start === 0 ? [] : [within];
  const split = splitOf(within);
  return earlier <= split
    ? [...consistencyPath(earlier, [start, split]), [split, end]]
    : [...consistencyPath(earlier, [split, end]), [start, split]];
}

export interface Tree {
  size: number;
  root: Buffer;
}

export function isConsistent(earlier: Tree, later: Tree, proof: Buffer[]): boolean {
  const path = consistencyPath(earlier.size, [0, later.size]);
  if (earlier.size > later.size || proof.length !== path.length) return false;
  if (earlier.size === 0) return earlier.root.equals(rootOf([]));
  let [before, after] = [earlier.root, earlier.root];
  for (const [at, other] of proof.entries()) {
    const [start, end] = path[at] ?? [0, 0];
    if (end === earlier.size) [before, after] = [other, other];
    else if (start >= earlier.size) after = nodeHash(after, other);
    else [before, after] = [nodeHash(other, before), nodeHash(other, after)];
  }
  return before.equals(earlier.root) && after.equals(later.root);
}
