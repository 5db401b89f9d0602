import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import {
  append,
  consistencyPath,
  inclusionPath,
  isConsistent,
  isIncluded,
  leafHash,
  peaksOf,
  rootOf,
} from "./merkle";

// RFC 9162, section 2.1, word for word.
const HASH = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();
const below = (n) => 2 ** (Math.ceil(Math.log2(n)) - 1);
function MTH(D) {
  if (D.length === 0) return HASH();
  if (D.length === 1) return HASH(Buffer.of(0), Buffer.from(D[0]));
  const k = below(D.length);
  return HASH(Buffer.of(1), MTH(D.slice(0, k)), MTH(D.slice(k)));
}
function PATH(m, D) {
  if (D.length === 1) return [];
  const k = below(D.length);
  const [left, right] = [D.slice(0, k), D.slice(k)];
  return m < k ? [...PATH(m, left), MTH(right)] : [...PATH(m - k, right), MTH(left)];
}
function SUBPROOF(m, D, b) {
  if (m === D.length) return b ? [] : [MTH(D)];
  const k = below(D.length);
  const [left, right] = [D.slice(0, k), D.slice(k)];
  return m <= k
    ? [...SUBPROOF(m, left, b), MTH(right)]
    : [...SUBPROOF(m - k, right, false), MTH(left)];
}

const hex = (hashes) => hashes.map((one) => one.toString("hex"));
const other = HASH(Buffer.from("other"));
/** Each way of changing one hash of a proof, and of making it shorter or longer. */
const spoilt = (proof) => [
  ...proof.flatMap((_, at) => [proof.with(at, other), proof.toSpliced(at, 1)]),
  [...proof, other],
];

test.for([1, 2, 3])("roots and proofs are those of RFC 9162, with seed %i", (seed) => {
  let draws = 0;
  const draw = (limit) => HASH(Buffer.from(`${seed} ${draws++}`)).readUInt32BE() % limit;
  const [D, peaks, stored] = [[], [], []];
  const hashAt = (range) =>
    rootOf(peaksOf(range).map(([start, end]) => stored[end - 1][Math.log2(end - start)]));
  expect(rootOf(peaks)).toEqual(MTH([]));

  for (let size = 1; size <= 135; size++) {
    D.push("é".repeat(draw(4)) + draw(1000));
    stored.push(append(peaks, size - 1, leafHash(D.at(-1))));
    const [root, whole] = [MTH(D), [0, size]];
    expect(hex([rootOf(peaks), hashAt(whole)])).toEqual(hex([root, root]));

    for (const index of size <= 17 ? D.keys() : [draw(size), size - 1]) {
      const proof = inclusionPath(index, whole).map(hashAt);
      const holds = (changes) =>
        isIncluded({ index, leaf: leafHash(D[index]), proof, ...changes }, whole, root);
      expect(hex(proof)).toEqual(hex(PATH(index, D)));
      expect(holds({})).toBe(true);
      const wrong = [
        { leaf: other },
        { index: size },
        ...spoilt(proof).map((proof) => ({ proof })),
      ];
      expect(wrong.filter(holds)).toEqual([]);

      const earlier = { size: index + 1, root: MTH(D.slice(0, index + 1)) };
      const link = consistencyPath(earlier.size, whole).map(hashAt);
      expect(hex(link)).toEqual(hex(SUBPROOF(earlier.size, D, true)));
      expect(isConsistent(earlier, { size, root }, link)).toBe(true);
      expect(isConsistent({ ...earlier, root: other }, { size, root }, link)).toBe(false);
      expect(isConsistent(earlier, { size, root: other }, link)).toBe(false);
      expect(spoilt(link).filter((one) => isConsistent(earlier, { size, root }, one))).toEqual([]);
    }
  }
});
