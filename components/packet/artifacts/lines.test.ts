import { expect, test } from "vitest";
import { filesOfPatch } from "./lines";

const patch = `diff --git a/a.sql b/a.sql
new mode 100755
--- a/a.sql
+++ b/a.sql
@@ -4,2 +4,2 @@
 keep
--- a comment
+++ another
+beyond the count
stray words
--- a/gone.txt
+++ /dev/null
@@ -1 +0,0 @@
-last
`;

test("a patch is split by file, and none of its lines is dropped", () => {
  const files = filesOfPatch(patch);
  expect(files.map(({ name }) => name)).toEqual(["a.sql", "gone.txt"]);
  expect(files.flatMap(({ lines }) => lines)).toHaveLength(14);
  expect(files[0].lines.slice(5)).toMatchObject([
    { kind: "same", old: 4, next: 4 },
    { kind: "removed", text: "-- a comment", old: 5, partner: { text: "++ another" } },
    { kind: "added", next: 5 },
    { kind: "added", text: "beyond the count" },
    { kind: "note", text: "stray words" },
  ]);
});
