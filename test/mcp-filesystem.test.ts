import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { loadPacket } from "@/lib/packet/packet";
import { writeRule } from "./fixtures";
import {
  accept,
  examples,
  offered,
  pending,
  servers,
  statuses,
  test as base,
  textOf,
} from "./mcp-fixtures";
import { eventually } from "./sdk-fixtures";

const test = base.extend({
  path: ({ folder }, use) => use(join(folder, "plan.txt")),
  /** The manual's settings, with the installed server in place of `npx`. */
  files: ({ connect, folder }, use) =>
    use((options = {}, flags = []) => {
      const { args } = JSON.parse(examples[0]).mcpServers.files;
      const own = args.slice(1, args.indexOf("npx"));
      return connect([...flags, ...own, ...servers.filesystem(folder)], options);
    }),
});

const read = (path: string) => readFile(path, "utf8");

describe.each(["old", "new"])("with the %s client", (client) => {
  test("a rejected write leaves no file, however it is reworded", async ({
    files,
    path,
    reviewer,
  }) => {
    const mcp = await files({ client });
    await mcp.listTools();
    const writing = mcp.call("write_file", { path, content: "Hello" });
    await reviewer.reject(await pending(), { note: "Not this file" });

    for (const result of [await writing, await mcp.call("write_file", { path, content: "Hi" })]) {
      expect(result.isError).toBe(true);
      expect(textOf(result)).toContain("Not this file");
    }
    expect(await statuses()).toEqual(["rejected", "denied"]);
    expect(existsSync(path)).toBe(false);
  });

  test("a held write answers with its link, and repeating it writes once", async ({
    files,
    path,
    reviewer,
  }) => {
    const mcp = await files({ client }, ["--wait", "0"]);
    await mcp.listTools();
    const write = () => mcp.call("write_file", { path, content: "Hello" });
    const held = [await write(), await write()];
    const proposal = await pending();
    for (const result of held) expect(textOf(result)).toContain(`/proposals/${proposal.id}`);

    await reviewer.approve(proposal);
    expect(existsSync(path)).toBe(false);
    expect((await write()).structuredContent.content).toContain("Successfully wrote");
    expect(await read(path)).toBe("Hello");
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("a file changed after approval is not overwritten", async ({ files, path, reviewer }) => {
    await writeFile(path, "First");
    const mcp = await files({ client }, ["--wait", "0"]);
    await mcp.call("write_file", { path, content: "Second" });
    await reviewer.approve(await pending());
    await writeFile(path, "Somebody else's");

    expect(textOf(await mcp.call("write_file", { path, content: "Second" }))).toContain("changed");
    expect(await read(path)).toBe("Somebody else's");
    expect(await statuses()).toEqual(["stale"]);
  });
});

test.for([
  ["one\ntwo\n", ["same one", "removed two", "added three"]],
  [undefined, ["added one\nthree"]],
])(
  "a write over %j is shown as a diff, with no set-up",
  async ([before, changes], { connect, folder, path, reviewer }) => {
    if (before) await writeFile(path, before);
    const mcp = await connect(["--", ...servers.filesystem(folder)]);
    const writing = mcp.call("write_file", { path, content: "one\nthree\n" });
    const proposal = await pending();

    const { sheet } = await loadPacket(reviewer, proposal.id);
    expect(sheet.action).toMatchObject({
      type: "mcp.secure-filesystem-server.write_file",
      target: { type: "file", id: path },
    });
    const { view, segments } = sheet.params.find(({ name }) => name === "content");
    expect(view).toBe("diff");
    expect(segments.map(({ kind, text }) => `${kind} ${text}`)).toEqual(changes);
    await reviewer.approve(proposal);
    await writing;
    expect(await read(path)).toBe("one\nthree\n");
  },
);

test("an empty file that appears while a new one is held is not overwritten", async ({
  files,
  path,
  reviewer,
}) => {
  const writing = (await files()).call("write_file", { path, content: "Mine" });
  const proposal = await pending();
  await writeFile(path, "");
  await reviewer.approve(proposal);

  expect((await writing).isError).toBe(true);
  expect(await read(path)).toBe("");
});

test("a read that fails is not taken for a missing file", async ({ files, folder }) => {
  const mcp = await files();
  await mkdir(join(folder, "ENOENT: a folder"));
  const write = async (path) => textOf(await mcp.call("write_file", { path, content: "Hello" }));

  expect(await write(join(folder, "ENOENT: a folder"))).toContain("EISDIR");
  expect(await write(`${folder}-ENOENT: outside`)).toContain("Access denied");
  expect(await statuses()).toEqual(["withdrawn", "withdrawn"]);
});

test("a file that is not UTF-8 is not overwritten", async ({ files, path }) => {
  await writeRule({ type: "mcp.files.*" });
  await writeFile(path, "café", "latin1");
  const result = await (await files()).call("write_file", { path, content: "New" });

  expect(textOf(result)).toContain("not UTF-8");
  expect(await readFile(path, "latin1")).toBe("café");
});

test("a file too long for a proposal is bound by its hash", async ({ files, path, reviewer }) => {
  const mcp = await files();
  await writeFile(path, "a".repeat(4_300_000));
  for (const meanwhile of ["b".repeat(4_300_000), undefined]) {
    const writing = mcp.call("write_file", { path, content: "Short" });
    const proposal = await pending();
    if (meanwhile) await writeFile(path, meanwhile);
    await reviewer.approve(proposal);
    await writing;
  }
  expect(await statuses()).toEqual(["stale", "succeeded"]);
  expect(await read(path)).toBe("Short");
});

describe("an edit", () => {
  const edits = [{ oldText: "two", newText: "three" }];

  test("is shown as the patch that it then makes", async ({ files, path, reviewer }) => {
    await writeFile(path, "one\ntwo\n");
    const editing = (await files()).call("edit_file", { path, edits });
    const proposal = await pending();

    const { sheet } = await loadPacket(reviewer, proposal.id);
    expect(sheet.facts.find(({ name }) => name === "diff").view).toBe("patch");
    expect(JSON.parse(sheet.json).facts.diff).toMatch(
      /^--- .*\n\+\+\+ .*\n@@ .*\n one\n-two\n\+three\n$/,
    );
    expect(await read(path)).toBe("one\ntwo\n");
    await reviewer.approve(proposal);
    await editing;
    expect(await read(path)).toBe("one\nthree\n");
  });

  test.for(["zero\none\ntwo\n", "nothing to match\n"])(
    "is stale once the file is %j",
    async (now, { files, path, reviewer }) => {
      await writeFile(path, "one\ntwo\n");
      const editing = (await files()).call("edit_file", { path, edits });
      const proposal = await pending();
      await writeFile(path, now);
      await reviewer.approve(proposal);
      await editing;

      expect(await statuses()).toEqual(["stale"]);
      expect(await read(path)).toBe(now);
    },
  );

  test("that cannot apply waits for no reviewer", async ({ files, path }) => {
    await writeFile(path, "one\n");
    const result = await (await files()).call("edit_file", { path, edits });

    expect(textOf(result)).toContain("Could not find exact match");
    expect(await statuses()).toEqual(["withdrawn"]);
  });

  test("that is denied does not tell whether it would apply", async ({ files, path }) => {
    await writeRule({ effect: "deny", type: "mcp.files.*" });
    const mcp = await files();
    const answers = [];
    for (const text of ["one\n", "two\n"]) {
      await writeFile(path, text);
      answers.push(await mcp.call("edit_file", { path, edits }));
    }

    expect(answers[0]).toEqual(answers[1]);
    expect(await statuses()).toEqual(["denied", "denied"]);
  });
});

test.for([
  ["neither end", "succeeded"],
  ["source", "stale"],
  ["destination", "stale"],
])("a move with %s changed is %s", async ([end, status], { files, folder, path, reviewer }) => {
  const ends = { source: path, destination: join(folder, "moved.txt") };
  await writeFile(path, "Plan");
  const moving = (await files()).call("move_file", ends);
  const proposal = await pending();
  if (ends[end]) await writeFile(ends[end], "Another plan");
  await reviewer.approve(proposal);
  await moving;

  expect(await statuses()).toEqual([status]);
  expect(existsSync(path)).toBe(status === "stale");
});

test("reads ask until the owner accepts the preset, and then only writes do", async ({
  files,
  path,
  reviewer,
}) => {
  const mcp = await files({}, ["--wait", "0"]);
  const { actionTypes, rules } = await offered(reviewer, "mcp.files");
  const { tools } = await mcp.listTools();
  const typesOf = (some) => some.map(({ name }) => `mcp.files.${name}`).sort();
  expect(actionTypes.map(({ type }) => type)).toEqual(typesOf(tools));
  expect(actionTypes.every(({ schema }) => schema)).toBe(true);
  expect(rules.map(({ rule }) => rule.type)).toEqual([
    typesOf(tools.filter(({ annotations }) => annotations.readOnlyHint)),
  ]);

  const link = "/agents/preset?agent=support&name=mcp.files";
  await eventually(() => expect(mcp.stderr()).toContain(link));
  expect(textOf(await mcp.call("list_allowed_directories"))).toContain(link);
  await reviewer.approve(await pending());

  await accept(reviewer, "mcp.files");
  for (let tries = 0; tries < 7; tries++) {
    expect(textOf(await mcp.call("read_text_file", { path }))).toMatch(/^ENOENT/);
  }
  await writeFile(path, "Plan");
  expect(textOf(await mcp.call("read_text_file", { path }))).toBe("Plan");
  await mcp.call("write_file", { path, content: "Other" });
  expect(await pending()).toMatchObject({ type: "mcp.files.write_file" });
});
