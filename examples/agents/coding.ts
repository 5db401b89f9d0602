import { failed, type Countersign, type GuardedTool } from "@countersign/sdk";
import { applyPatch, parsePatch } from "diff";
import type { Change } from "../shop/back-office";
import type { ShopClient } from "../shop/client";
import { failIfRefused } from "./fail-if-refused";
import { pursue, type Agent } from "./pursue";
import { sha256 } from "./sha256";

export interface Patch {
  title: string;
  patch: string;
}

export interface FileWrite {
  path: string;
  content: string;
}

export function patchTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Patch, { changed: string[] }> {
  /** Each file as it is, and as the patch would leave it. */
  async function changesOf(patch: string): Promise<Change<string>[]> {
    const files = await shop.records("files");
    return parsePatch(patch).map((part) => {
      const id = part.newFileName?.replace(/^b\//, "") ?? "";
      const before = files.get(id);
      const after = before !== undefined && applyPatch(before, part);
      if (after === false) throw new Error(`The patch does not apply to ${id}`);
      return { id, before, after };
    });
  }
  const versionOf = (changes: Change<string>[]): string =>
    sha256(JSON.stringify(changes.map(({ before }) => before))).slice(0, 12);

  return countersign.guard("code.patch", {
    target: () => ({ type: "repository", id: "storefront" }),
    facts: async ({ patch }: Patch) => {
      const changes = await changesOf(patch);
      return { files: changes.map(({ id }) => id), base: versionOf(changes) };
    },
    run: async ({ patch }, { facts }) => {
      const changes = await changesOf(patch);
      if (versionOf(changes) !== facts.base) return failed("A file changed after it was checked");
      return (await failIfRefused(shop.update("files", changes))) ?? { changed: facts.files };
    },
    dryRun: (_, { facts }) =>
      shop.append("dryRuns", {
        about: "storefront",
        text: `The patch applies cleanly to ${facts.files.join(" and ")}.`,
      }),
    draft: ({ patch }) => shop.append("drafts", { about: "storefront", text: patch }),
  });
}

export function writeFileTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<FileWrite, { written: string }> {
  return countersign.guard("file.write", {
    target: ({ path }: FileWrite) => ({ type: "file", id: path }),
    // `content` is both a fact and a param, so the packet shows the one against the other.
    facts: async ({ path }) => ({ content: (await shop.records("files")).get(path) ?? null }),
    run: async ({ path, content }, { facts }) => {
      const change = { id: path, before: facts.content ?? undefined, after: content };
      return (await failIfRefused(shop.update("files", [change]))) ?? { written: path };
    },
    draft: ({ path, content }) => shop.append("drafts", { about: path, text: content }),
  });
}

const fix = `--- a/src/delivery.ts
+++ b/src/delivery.ts
@@ -3,4 +3,4 @@
 export function deliveryCharge(total: number): number {
-  if (total > freeFrom) return 0;
+  if (total >= freeFrom) return 0;
   return 4.5;
 }
`;

const regressionTest = `--- a/src/delivery.test.ts
+++ b/src/delivery.test.ts
@@ -4,3 +4,7 @@
 test("a small order pays for delivery", () => {
   expect(deliveryCharge(20)).toBe(4.5);
 });
+
+test("an order of exactly 50 is delivered free", () => {
+  expect(deliveryCharge(50)).toBe(0);
+});
`;

const returnsPage = (postage: string): string => `# Returns

You can return anything within 30 days of delivery.
${postage}

Refunds reach your card within five working days.
`;

export const codingAgent: Agent = async (countersign, shop, say) => {
  const run = { id: "storefront-upkeep", next: ["Run the tests", "Ask for a release"] };
  await Promise.all([
    pursue(say, {
      name: "Patch",
      tool: patchTool(countersign, shop),
      params: { title: "Deliver an order of exactly $50 free", patch: fix + regressionTest },
      options: {
        key: "upkeep/free-delivery",
        run,
        note: "The banner says free delivery from $50, but an order of exactly $50 is charged.",
      },
      revision: { change: { patch: fix }, note: "This is the one-line fix alone." },
    }),
    pursue(say, {
      name: "Returns page",
      tool: writeFileTool(countersign, shop),
      params: { path: "pages/returns.md", content: returnsPage("Return postage is paid by us.") },
      options: {
        key: "upkeep/returns-page",
        run,
        note: "This brings the page into line with the new returns policy.",
        uncertainty:
          "The policy does not say who pays postage when nothing is wrong with the item.",
      },
      revision: {
        change: { content: returnsPage("Return postage is paid by you.") },
        note: "The line on postage stays as it was.",
      },
    }),
  ]);
};
