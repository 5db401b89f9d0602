import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { allowAll, pending, runsIn, servers, test as base, textOf } from "./mcp-fixtures";
import { withConnectors } from "./sdk-connector-fixtures";

const test = base.extend(withConnectors);
const note = { title: "plan", text: "Hello" };

describe.each(["old", "new"])("with the %s client", (client) => {
  test.for([
    { tool: "save_note", args: note, isError: undefined, told: /has been done.*refund-1/s },
    {
      tool: "invite",
      args: { guests: [] },
      isError: true,
      told: /refund-1.*It succeeded, so do not repeat/s,
    },
  ])(
    "a connector runs $tool, and the server does not",
    async (row, { connect, folder, takeOver, reviewer, shop }) => {
      await takeOver(`mcp.notes.${row.tool}`);
      const notes = await connect(["--", ...servers.notes(folder)], { client });
      const answer = notes.call(row.tool, row.args);
      await reviewer.approve(await pending());

      expect([(await answer).isError, textOf(await answer)]).toEqual([
        row.isError,
        expect.stringMatching(row.told),
      ]);
      expect([runsIn(folder), (await shop.refunds()).length]).toEqual([[], 1]);
    },
  );
});

test("a held call is told that a connector needs no repeat", async ({
  connect,
  folder,
  takeOver,
}) => {
  await takeOver("mcp.notes.save_note");
  const notes = await connect(["--wait", "0", "--", ...servers.notes(folder)]);

  expect(textOf(await notes.call("save_note", note))).toMatch(
    /without another call\. Do not repeat this call/,
  );
});

test("facts that the proxy cannot read do not hide what a connector did", async ({
  connect,
  folder,
  takeOver,
  shop,
}) => {
  await takeOver("mcp.notes.save_note");
  await allowAll();
  const config = join(folder, "config.json");
  const facts = { text: { tool: "read_note", arguments: { title: "{params.title}" } } };
  await writeFile(config, JSON.stringify({ tools: { save_note: { facts } } }));
  const notes = await connect(["--config", config, "--", ...servers.notes(folder)]);

  expect(textOf(await notes.call("save_note", note))).toMatch(/has been done/);
  expect([runsIn(folder), (await shop.refunds()).length]).toEqual([[], 1]);
});
