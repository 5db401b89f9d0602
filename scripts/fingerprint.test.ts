import { mkdirSync, mkdtempSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { fingerprint } from "./fingerprint.mjs";

let root: string;
const at = (path: string) => join(root, path);

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "countersign-test-"));
  mkdirSync(at("app"));
  writeFileSync(at("app/page.tsx"), "one");
  return () => rmSync(root, { recursive: true });
});

test.for<[string, boolean, () => void]>([
  ["an edit", true, () => writeFileSync(at("app/page.tsx"), "two")],
  ["a new file", true, () => writeFileSync(at("app/layout.tsx"), "")],
  ["a rename", true, () => renameSync(at("app/page.tsx"), at("app/route.tsx"))],
  ["an input that appears", true, () => writeFileSync(at("next.config.ts"), "")],
  ["a new time", false, () => utimesSync(at("app/page.tsx"), 0, 0)],
  ["a test", false, () => writeFileSync(at("app/page.test.tsx"), "")],
  ["a file elsewhere", false, () => writeFileSync(at("README.md"), "")],
])("%s makes a build stale: %s", ([, stale, change]) => {
  const inputs = ["app", "next.config.ts"];
  const before = fingerprint(root, inputs);

  change();

  expect(fingerprint(root, inputs) !== before).toBe(stale);
});
