import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Outputs, tests and editors' files: no build reads them. */
const unread = /^(\..*|node_modules|dist|generated|.*\.test\.tsx?|.*\.tsbuildinfo|.*~)$/;

/**
 * A digest of the names and contents under these paths. Times play no part: git resets them.
 * @param {string} root
 * @param {string[]} paths
 */
export function fingerprint(root, paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesUnder(root, path))) {
    const content = readFileSync(join(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}

/**
 * @param {string} root
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(root, path) {
  const found = statSync(join(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(join(root, path))
    .filter((name) => !unread.test(name))
    .sort()
    .flatMap((name) => filesUnder(root, `${path}/${name}`));
}
