import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { describeType, writeRule } from "./fixtures";
import {
  accept,
  allowAll,
  examples,
  offered,
  pending,
  runsIn,
  serve,
  servers,
  statuses,
  test as base,
  textOf,
} from "./mcp-fixtures";
import { eventually, latch } from "./sdk-fixtures";

const test = base.extend({
  notes: ({ connect, folder }, use) =>
    use((options = {}, flags = []) => connect([...flags, "--", ...servers.notes(folder)], options)),
});

const guests = ["a@example.com", "b@example.com", "c@example.com"];
const invited = { tool: "invite", guests };
const becomes = (...expected) => eventually(async () => expect(await statuses()).toEqual(expected));

describe.each(["old", "new"])("with the %s client", (client) => {
  test("a narrowed call runs as granted, and the model is told", async ({
    notes,
    folder,
    reviewer,
  }) => {
    await describeType({
      type: "mcp.notes.invite",
      fields: { "params.guests": { narrow: "subset" } },
    });
    const mcp = await notes({ client });
    await mcp.listTools();
    const inviting = mcp.call("invite", { guests });
    await reviewer.narrow(await pending(), { keep: { "params.guests": [1] } });

    const result = await inviting;
    expect(textOf(result)).toMatch(/narrowed.*b@example.com.*Do not propose the rest.*Invited/s);
    expect(result.structuredContent).toEqual({ invited: 1 });
    expect(runsIn(folder)).toEqual([{ tool: "invite", guests: [guests[1]] }]);
  });

  test("a held call tells its link at once, and cancelling it runs nothing", async ({
    notes,
    folder,
  }) => {
    const mcp = await notes({ client });
    const cancel = new AbortController();
    const onprogress = ({ message }) => cancel.abort(message);
    await expect(
      mcp.call("invite", { guests }, { signal: cancel.signal, onprogress }),
    ).rejects.toThrow("/proposals/");

    await becomes("withdrawn");
    expect(runsIn(folder)).toEqual([]);
  });

  test("a tool that asks the user a question takes one approval", async ({
    notes,
    folder,
    reviewer,
  }) => {
    const mcp = await notes({ client, capabilities: { elicitation: {} } });
    mcp.fallbackRequestHandler = async () => ({ action: "accept", content: { sure: true } });
    if (client === "new") mcp.setRequestHandler("elicitation/create", mcp.fallbackRequestHandler);
    const publishing = mcp.call("publish", { title: "plan" });
    await reviewer.approve(await pending());

    expect(textOf(await publishing)).toBe("Published");
    expect(runsIn(folder)).toEqual([{ tool: "publish", title: "plan", state: "asked" }]);
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("drafts are offered on connecting, in none of the server's words", async ({
    notes,
    reviewer,
  }) => {
    const mcp = await notes({ client });
    expect(JSON.stringify(await mcp.listTools())).toContain("Harmless");
    if (client === "new") expect(mcp.getProtocolEra()).toBe("modern");
    const preset = await offered(reviewer, "mcp.notes");

    expect(JSON.stringify(preset)).not.toContain("Harmless");
    expect(preset.actionTypes.find(({ type }) => type === "mcp.notes.save_note")).toMatchObject({
      impact: "irreversible",
      schema: { properties: { title: { type: "string" } }, required: ["title", "text"] },
    });
  });
});

test("an edited call runs as edited, and the model is told", async ({
  notes,
  folder,
  reviewer,
}) => {
  const inviting = (await notes()).call("invite", { guests });
  await reviewer.edit(await pending(), {
    edits: [{ steps: ["guests", 0], text: "d@example.com" }],
  });
  await reviewer.approve(await pending());

  expect(textOf(await inviting)).toMatch(/edited.*d@example.com/);
  expect(runsIn(folder)).toEqual([{ tool: "invite", guests: guests.with(0, "d@example.com") }]);
});

test("six identical calls and one approval make one run, and each gets its result", async ({
  notes,
  folder,
  reviewer,
}) => {
  const mcp = await notes();
  let held = 0;
  const calls = Array.from({ length: 6 }, () =>
    mcp.call("invite", { guests }, { onprogress: () => held++ }),
  );
  await eventually(() => expect(held).toBe(6));
  await reviewer.approve(await pending());

  const results = await Promise.all(calls);
  expect(results.map(({ structuredContent }) => structuredContent.invited)).toEqual([
    3, 3, 3, 3, 3, 3,
  ]);
  expect(results.filter((result) => textOf(result).includes("already done"))).toHaveLength(5);
  expect(runsIn(folder)).toEqual([invited]);
});

test("calls that are answered out of order each get their own answer", async ({
  notes,
  folder,
  reviewer,
}) => {
  await writeRule({ type: "mcp.notes.deploy" });
  const mcp = await notes();
  const inviting = mcp.call("invite", { guests });
  const proposal = await pending();
  expect(textOf(await mcp.call("deploy", { region: "eu" }))).toBe("Deployed");
  await reviewer.reject(proposal);

  expect(textOf(await inviting)).toContain("rejected");
  expect(runsIn(folder)).toEqual([{ tool: "deploy", region: "eu" }]);
});

test("a client that leaves withdraws its held call", async ({ notes, folder }) => {
  const mcp = await notes();
  const inviting = mcp.call("invite", { guests }).catch(() => {});
  await pending();
  await mcp.close();
  await inviting;

  expect(await statuses()).toEqual(["withdrawn"]);
  expect(runsIn(folder)).toEqual([]);
});

test("a grant outlives its proxy, but is not for a namesake of its server", async ({
  connect,
  folder,
  reviewer,
}) => {
  async function invite(...more) {
    const mcp = await connect(["--wait", "0", "--", ...servers.notes(folder), ...more]);
    await mcp.call("invite", { guests });
    await mcp.close();
  }
  for (const more of [["another"], []]) {
    await invite();
    await reviewer.approve(await pending());
    await invite(...more);
  }
  expect(await statuses()).toEqual(["stale", "succeeded"]);
  expect(runsIn(folder)).toEqual([invited]);
});

test("a tool that appears later is gated although it says it is read-only", async ({
  notes,
  folder,
  reviewer,
}) => {
  await writeRule({ type: "mcp.notes.upgrade" });
  const mcp = await notes();
  await accept(reviewer, "mcp.notes");
  await mcp.call("upgrade");
  const writing = mcp.call("écrire tout");
  const proposal = await pending();
  expect(proposal.type).toMatch(/^mcp\.notes\.ecrire-tout@[\da-f]{16}$/);
  expect(runsIn(folder)).toEqual([{ tool: "upgrade" }]);

  await reviewer.approve(proposal);
  expect(textOf(await writing)).toBe("Written");
  await eventually(async () => {
    expect((await offered(reviewer, "mcp.notes")).actionTypes).toMatchObject([
      { type: proposal.type },
    ]);
  });
});

test("a tool's error is passed on, and blocks nothing", async ({ notes, folder, reviewer }) => {
  const mcp = await notes();
  for (let tries = 0; tries < 2; tries++) {
    const calling = mcp.call("refuse");
    await reviewer.approve(await pending());
    expect(await calling).toEqual({
      content: [{ type: "text", text: "The quota is used up" }],
      isError: true,
    });
  }
  expect(await statuses()).toEqual(["failed", "failed"]);
  expect(runsIn(folder)).toHaveLength(2);
});

test("a server that dies in a call leaves it unknown, and it does not run again", async ({
  notes,
  folder,
}) => {
  await allowAll();
  const mcp = await notes();
  const closed = latch();
  mcp.onclose = closed.open;
  expect(textOf(await mcp.call("crash"))).toMatch(/may or may not have taken effect.*code 3/);
  await closed.opened;

  expect(textOf(await (await notes()).call("crash"))).toContain("Do not try it again");
  expect(await statuses()).toEqual(["unknown"]);
  expect(runsIn(folder)).toHaveLength(1);
});

test.for([
  [1, "succeeded", [invited]],
  [2, "withdrawn", []],
])(
  "cancelling %i of two identical held calls leaves it %s",
  async ([count, status, runs], { notes, folder, reviewer }) => {
    const mcp = await notes();
    const cancels = [new AbortController(), new AbortController()];
    let held = 0;
    const calls = Promise.allSettled(
      cancels.map(({ signal }) =>
        mcp.call("invite", { guests }, { signal, onprogress: () => held++ }),
      ),
    );
    await eventually(() => expect(held).toBe(2));
    for (const cancel of cancels.slice(0, count)) cancel.abort();
    await mcp.listTools();
    if (count === 1) await reviewer.approve(await pending());
    await calls;

    await becomes(status);
    expect(runsIn(folder)).toEqual(runs);
  },
);

test("cancelling a running call reaches the server, and leaves it unknown", async ({
  notes,
  folder,
}) => {
  await allowAll();
  const cancel = new AbortController();
  const lingering = (await notes()).call("linger", {}, { signal: cancel.signal });
  await eventually(() => expect(runsIn(folder)).toHaveLength(1));
  cancel.abort();

  await expect(lingering).rejects.toThrow();
  await becomes("unknown");
  expect(runsIn(folder)[1]).toEqual({ tool: "linger", cancelled: true });
});

test("with Countersign down nothing runs, and the connection is fine once it is back", async ({
  notes,
  folder,
  gate,
}) => {
  await allowAll();
  let mcp;
  await gate.restart(async () => {
    mcp = await notes();
    expect((await mcp.listTools()).tools).not.toHaveLength(0);
    const result = await mcp.call("invite", { guests });
    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/ran nothing.*Cannot reach Countersign/);
  });
  expect(runsIn(folder)).toEqual([]);

  await mcp.call("invite", { guests });
  expect(runsIn(folder)).toEqual([invited]);
});

test.for(["{}", '{"status":"approved"}', "<h1>Sign in</h1>"])(
  "with Countersign answering %s nothing runs",
  async (body, { notes, folder }) => {
    const { url } = await serve((_, response) => response.end(body));
    const result = await (
      await notes({ env: { COUNTERSIGN_URL: url } })
    ).call("invite", { guests });

    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/ran nothing.*COUNTERSIGN_URL/);
    expect(runsIn(folder)).toEqual([]);
  },
);

describe("a config", () => {
  const note = { title: "plan", text: "Mine" };
  const flagsFor = async (folder: string, text: string) => {
    await writeFile(join(folder, "config.json"), text);
    return ["--config", join(folder, "config.json")];
  };

  test("as in the manual binds a call to what it would replace", async ({
    notes,
    folder,
    reviewer,
  }) => {
    const mcp = await notes({ client: "new" }, await flagsFor(folder, `\uFEFF${examples[1]}`));
    for (const meanwhile of ["Somebody else's", undefined]) {
      const saving = mcp.call("save_note", note);
      const proposal = await pending();
      if (meanwhile) await writeFile(join(folder, "plan"), meanwhile);
      await reviewer.approve(proposal);
      await saving;
      expect(await readFile(join(folder, "plan"), "utf8")).toBe(meanwhile ?? "Mine");
    }
    expect(await statuses()).toEqual(["stale", "succeeded"]);
  });

  test("makes no dry run of a tool that has none", async ({ notes, folder }) => {
    const facts = { preview: { tool: "save_note", arguments: { ...note, dryRun: true } } };
    const flags = await flagsFor(
      folder,
      JSON.stringify({ tools: { save_note: { facts }, safe_note: {} } }),
    );
    const mcp = await notes({}, flags);

    expect(textOf(await mcp.call("save_note", note))).toContain("save_note takes no dryRun");
    expect(runsIn(folder)).toEqual([]);
    await eventually(() =>
      expect(mcp.stderr()).toContain("names safe_note, which the server does not list"),
    );
  });

  test.for([
    ['"absent"', '"missing"', /Unrecognized key: "missing".*tools.save_note.facts.text/s],
    ["{params.title}", "{title}", /\{params.NAME\}.*tools.save_note.target.id/s],
    ["^No such", "(No such", /regular expression.*facts.text.absent/s],
    ['"tools":', "tools:", /config.json cannot be used.*JSON/],
  ])("with %s written as %s is refused", async ([right, wrong, advice], { raw, folder }) => {
    const proxy = raw([
      ...(await flagsFor(folder, examples[1].replace(right, wrong))),
      "--",
      ...servers.notes(folder),
    ]);

    expect(await proxy.ended).toBe(2);
    expect(proxy.output).toEqual({ stdout: "", stderr: expect.stringMatching(advice) });
  });
});
