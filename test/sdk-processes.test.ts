import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { sql } from "./fixtures";
import { eventually, test } from "./sdk-fixtures";

const root = join(import.meta.dirname, "..");

let folder: string;
beforeAll(async () => void (folder = await mkdtemp(join(tmpdir(), "countersign-sdk-"))));
afterAll(() => rm(folder, { recursive: true }));

/** Runs a program in a process of its own, which has to end by itself. */
async function launch(entry: string, env: Record<string, string>) {
  const outfile = join(folder, "program.mjs");
  const alias = { "@countersign/sdk": join(root, "sdk/src/index.ts") };
  await build({
    entryPoints: [entry],
    outfile,
    alias,
    bundle: true,
    platform: "node",
    format: "esm",
  });

  const child = spawn(process.execPath, [outfile], { cwd: folder, env });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const ended = once(child, "close").then(([code]) => ({ code, output }));
  return {
    ended,
    kill: () => (child.kill("SIGKILL"), ended),
    printed: (pattern: RegExp) => eventually(() => expect(output).toMatch(pattern)),
    /** The proposal whose link it prints, on a line that starts as given. */
    proposed: (start = "") =>
      eventually(() => {
        const link = new RegExp(`^${start}.*/proposals/(\\S+)\n`, "m");
        expect(output).toMatch(link);
        return { id: link.exec(output)![1] };
      }),
  };
}

/** Runs the manual's example for this action type, as it is printed there. */
async function launchExample(type: string, { url, key }) {
  const manual = await readFile(join(root, "docs/sdk.md"), "utf8");
  const examples = [...manual.matchAll(/^```js\n(.+?)^```/gms)].map(([, code]) => code);
  const entry = join(folder, "example.mjs");
  await writeFile(
    entry,
    examples.find((code) => code.includes(type))!,
  );
  return launch(entry, { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key });
}

describe("the demo's support agent", () => {
  const launchFor = (agent, shop) =>
    launch(join(root, "examples/agents/main.ts"), {
      COUNTERSIGN_URL: agent.url,
      COUNTERSIGN_KEYS: JSON.stringify({ support: agent.key }),
      SHOP_URL: shop.url,
    });

  test("resumes after a kill without asking or acting twice", async ({ agent, shop, reviewer }) => {
    const waitingOn = async (program, order: string) =>
      agent.get(await program.proposed(`support: Order ${order} is waiting`));

    const first = await launchFor(agent, shop);
    const teapot = await waitingOn(first, "1234");
    const reply = await agent.get(await first.proposed("support: Reply"));
    await first.kill();
    await reviewer.approve(teapot);
    expect(await shop.refunds()).toEqual([]);

    const second = await launchFor(agent, shop);
    await reviewer.reject(await waitingOn(second, "1288"), { note: "It was signed for." });
    const apron = await waitingOn(second, "1301");
    await second.printed(/Order 1234: succeeded.*has been done/);
    await second.kill();

    const third = await launchFor(agent, shop);
    expect(await waitingOn(third, "1301")).toMatchObject({ id: apron.id });
    await reviewer.reject(await waitingOn(third, "1315"));
    await reviewer.approve(apron);
    await reviewer.approve(reply);

    const { code, output } = await third.ended;
    expect(code).toBe(0);
    expect(output).toMatch(/Order 1234: succeeded.*already done/);
    expect(output).toMatch(/Order 1288: rejected.*It was signed for\./);
    expect(await shop.refunds()).toMatchObject([{ order: "1234" }, { order: "1301" }]);
    expect(await shop.entries("outbox")).toHaveLength(1);
    expect(await sql("SELECT id FROM proposals")).toHaveLength(5);
  });

  test("names a setting that it lacks", async ({ agent, shop }) => {
    const { code, output } = await (await launchFor({ url: agent.url }, shop)).ended;

    expect([code, output]).toEqual([1, expect.stringContaining("COUNTERSIGN_KEYS")]);
  });
});

test.for([
  { type: "file.write", prints: "succeeded" },
  { type: "calendar.invite", prints: "partial" },
  { type: "cache.flush", prints: "Flushing eu" },
])("the manual's $type example works", async ({ type, prints }, { agent, reviewer }) => {
  const program = await launchExample(type, agent);
  await reviewer.approve(await agent.get(await program.proposed()));
  expect(await program.ended).toEqual({ code: 0, output: expect.stringContaining(prints) });
});

test("the manual's dry run example goes live", async ({ agent, reviewer }) => {
  const program = await launchExample("logs.purge", agent);
  const rehearsal = await agent.get(await program.proposed());
  await reviewer.dryRun(rehearsal);
  await eventually(async () => expect(await agent.get(rehearsal)).toHaveProperty("revisedBy"));
  await reviewer.approve(await agent.get({ id: (await agent.get(rehearsal)).revisedBy }));

  expect((await program.ended).output).toContain("succeeded Removed the logs");
});

test("a process killed while waiting to redeem leaves its grant", async ({
  agent,
  relay,
  reviewer,
}) => {
  const first = await launchExample("calendar.invite", { url: relay.url, key: agent.key });
  await eventually(() => expect(relay.calls).toContain("redeem"));
  await first.kill();
  await reviewer.approve(await agent.get(await first.proposed()));

  const second = await launchExample("calendar.invite", agent);
  expect((await second.ended).output).toContain("partial");
  expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "partial" }]);
});
