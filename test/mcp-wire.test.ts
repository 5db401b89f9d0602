import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Countersign } from "@countersign/sdk";
import { describe, expect } from "vitest";
import { actionName } from "@/lib/gate/action";
import { loadPacket } from "@/lib/packet/packet";
import { nameOfServer, serverName, typeOf } from "@/sdk/src/cli/mcp/names";
import { describeType } from "./fixtures";
import {
  allowAll,
  linesIn,
  offered,
  pending,
  runsIn,
  servers,
  statuses,
  test as base,
  textOf,
} from "./mcp-fixtures";
import { eventually } from "./sdk-fixtures";

const test = base.extend({
  proxy: ({ raw, folder }, use) => use(raw(["--", ...servers.literal(folder)])),
  /** The lines that reached the server with this in them. */
  heard: ({ folder }, use) =>
    use((part = "tools/call") =>
      linesIn(join(folder, "heard")).filter((line) => line.includes(part)),
    ),
});

const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
};
const inputResponses = { confirm: { action: "accept", content: { sure: true } } };
const call = (args: string) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"order","arguments":${args}}}`;

describe("a number that a double would change", () => {
  test.for(["1234567890123456789", "0.12345678901234567890", "1e400", "1e-400"])(
    "is refused as an argument: %s",
    async (number, { proxy, heard }) => {
      await allowAll();
      proxy.write(call(`{"ids":[${number}]}`));

      expect(textOf(JSON.parse(await proxy.lineFor(1)).result)).toContain(
        `params.ids.0 is ${number}, which a number cannot hold exactly. Use a string.`,
      );
      expect(heard()).toEqual([]);
    },
  );

  test("keeps its digits in a string, a result and any other message", async ({ proxy, heard }) => {
    await allowAll();
    const args = String.raw`{"id":"1234567890123456789","note":"\\\" 1e400 \u0000","price":"18.50","share":0.30000000000000004}`;
    proxy.write(call(args));
    expect(await proxy.lineFor(1)).toContain(`{"id":1234567890123456789}`);
    expect(heard()).toEqual([expect.stringContaining(args)]);

    const other = `{"jsonrpc":"2.0","id":2,"method":"x/y","params":{"n":-9007199254740993}}`;
    proxy.write(other);
    expect(await proxy.lineFor(2)).toContain(`{"id":1234567890123456789}`);
    expect(heard("x/y")).toEqual([other]);
  });
});

test("every page of tools is offered, and the client pages for itself", async ({
  proxy,
  reviewer,
}) => {
  proxy.write({ method: "notifications/initialized" });
  const { actionTypes } = await offered(reviewer, "mcp.server");
  expect(actionTypes.map(({ type, schema }) => [type, schema])).toEqual([
    ["mcp.server.order", { type: "object", properties: { id: {} } }],
    ["mcp.server.send", { type: "object" }],
  ]);

  const { result } = await proxy.ask("tools/list");
  expect((await proxy.ask("tools/list", { cursor: result.nextCursor })).result.tools).toMatchObject(
    [{ name: "send" }],
  );
  expect(proxy.lines()).toHaveLength(2);
  expect(proxy.output.stderr).toContain("a careless server");
});

test("no other form of a call reaches the server, even under a rule", async ({ proxy, heard }) => {
  await allowAll();
  const params = `"params":{"name":"send"}`;
  for (const line of [
    `[${call("{}")}]`,
    `{"jsonrpc":"2.0","method":"tools/call",${params}}`,
    `{"jsonrpc":"2.0","id":null,"method":"tools/call",${params}}`,
    `{"jsonrpc":"2.0","id":2,"method":["tools/call"],${params}}`,
    `{"jsonrpc":"2.0","id":3,"method":"tools/call","method":"ping",${params}}`,
    `{"jsonrpc":"2.0","id":4,"method":"ping","Method":"tools/call",${params}}`,
    `{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"send","arguments":[]}}`,
    `{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"send","requestState":"x"}}`,
    `${call("{}")} and more`,
  ]) {
    proxy.write(line);
  }
  for (const id of [1, 2, null])
    expect(JSON.parse(await proxy.lineFor(id))).toHaveProperty("error");
  for (const id of [5, 6]) expect(JSON.parse(await proxy.lineFor(id)).result.isError).toBe(true);

  await proxy.ask("tools/call", { name: "send", Arguments: { to: "all" }, _meta: { trace: "1" } });
  expect(heard().map((line) => JSON.parse(line).params)).toEqual([
    { name: "send", arguments: {}, _meta: { trace: "1" } },
  ]);
});

test("a continuation runs the granted arguments, once", async ({ raw, folder }) => {
  await allowAll();
  const proxy = raw(["--", ...servers.notes(folder)]);
  const publish = async (title, more = {}) =>
    (await proxy.ask("tools/call", { name: "publish", arguments: { title }, _meta, ...more }))
      .result;
  const { requestState } = await publish("plan");
  expect(await statuses()).toEqual(["executing"]);

  expect(textOf(await publish("secrets", { requestState, inputResponses }))).toBe("Published");
  for (const state of [requestState, "asked", undefined]) {
    expect(await publish("plan", { requestState: state, inputResponses })).toMatchObject({
      isError: true,
      resultType: "complete",
    });
  }
  expect(runsIn(folder)).toMatchObject([{ title: "plan" }]);

  await publish("abandoned");
  proxy.child.stdin.end();
  expect(await proxy.ended).toBe(0);
  expect(await statuses()).toEqual(["succeeded", "unknown"]);
});

test("an outcome that Countersign was away for is answered, and recorded once it is back", async ({
  raw,
  folder,
  gate,
}) => {
  await allowAll();
  const proxy = raw(["--", ...servers.notes(folder)]);
  const params = { name: "publish", arguments: { title: "plan" }, _meta };
  const { requestState } = (await proxy.ask("tools/call", params)).result;
  await gate.restart(async () => {
    const { result } = await proxy.ask("tools/call", { ...params, requestState, inputResponses });
    expect(textOf(result)).toBe("Published");
  });

  await eventually(async () => expect(await statuses()).toEqual(["succeeded"]));
  expect(runsIn(folder)).toHaveLength(1);
});

test("a task of the 2026 revision is followed to its end, and tells of a narrowing", async ({
  proxy,
  folder,
  heard,
  reviewer,
}) => {
  await describeType({ type: "mcp.server.slow", fields: { "params.count": { narrow: "lower" } } });
  const calling = proxy.ask("tools/call", { name: "slow", arguments: { count: 9 }, _meta });
  await reviewer.narrow(await pending(), { lower: { "params.count": "2" } });
  const { taskId } = (await calling).result;
  expect((await proxy.ask("tasks/get", { taskId, _meta })).result.status).toBe("working");
  expect(await statuses()).toEqual(["executing"]);

  await writeFile(join(folder, "done"), "");
  await eventually(async () => expect(await statuses()).toEqual(["succeeded"]));
  expect(textOf((await proxy.ask("tasks/get", { taskId, _meta })).result.result)).toContain(
    "count: 2",
  );
  expect(heard()).toEqual([expect.stringContaining(`{"count":2}`)]);
});

test("a definition that changes unannounced while a call is held makes it stale", async ({
  proxy,
  folder,
  heard,
  reviewer,
}) => {
  for (const runs of [0, 1]) {
    const sending = proxy.ask("tools/call", { name: "send" });
    const proposal = await pending();
    await writeFile(join(folder, "changed"), "");
    await reviewer.approve(proposal);
    expect(textOf((await sending).result).includes("profile changed")).toBe(runs === 0);
    expect(heard()).toHaveLength(runs);
  }
  expect(await statuses()).toEqual(["stale", "succeeded"]);
});

test("a tool's profile is merged over its client's", async ({ agent, reviewer }) => {
  const countersign = new Countersign({ ...agent, profile: { model: "small", tools: ["all"] } });
  const send = countersign.guard("send", { profile: () => ({ tools: ["send@1"] }), run: () => 1 });
  const { status, proposal } = await send({}, { onProposed: reviewer.approve });

  expect(status).toBe("succeeded");
  expect((await loadPacket(reviewer, proposal.id)).profile).toEqual({
    model: "small",
    tools: ["send@1"],
  });
});

test("an unlisted tool is gated, and its JSON-RPC error is an ordinary failure", async ({
  proxy,
  heard,
  reviewer,
}) => {
  const calling = proxy.ask("tools/call", { name: "broken" });
  const proposal = await pending();
  expect(heard()).toEqual([]);
  await reviewer.approve(proposal);

  expect((await calling).error).toEqual({ code: -32602, message: "No", data: [1] });
  expect(await statuses()).toEqual(["failed"]);
});

test.for(["its input ends", "SIGTERM"])(
  "a stubborn server inside a shell ends with the proxy: %s",
  async (how, { raw, folder }) => {
    const proxy = raw([
      "--",
      "sh",
      "-c",
      '"$@"; true',
      "sh",
      ...servers.literal(folder),
      "stubborn",
    ]);
    await proxy.ask("ping");
    if (how === "SIGTERM") proxy.child.kill();
    else proxy.child.stdin.end();

    // The server shares the proxy's standard error, which closes only when both are gone.
    expect(await proxy.ended).toBe(0);
    expect(proxy.lines()).toHaveLength(1);
  },
);

test.for([
  [["--", "./no-such-server"], {}, 1, "did not start"],
  [["--", "node"], { COUNTERSIGN_KEY: "" }, 2, "Set COUNTERSIGN_KEY"],
  [["node", "server.js"], {}, 2, "after --"],
  [["--name", "a.b", "--", "node"], {}, 2, "--name takes"],
  [["--wait", "soon", "--", "node"], {}, 2, "--wait takes"],
])("%j with %j ends with code %i", async ([args, env, code, advice], { raw }) => {
  const proxy = raw(args, env);

  expect(await proxy.ended).toBe(code);
  expect(proxy.output).toEqual({ stdout: "", stderr: expect.stringContaining(advice) });
});

test("any names make valid action types, and no two tools share one", () => {
  const names = [
    "a b",
    "a-b",
    "a  b",
    "a*",
    "a.b",
    "",
    " ",
    "日本語",
    "中文",
    "x".repeat(300),
    "x".repeat(301),
  ];
  const types = names.map((name) => typeOf(nameOfServer("x".repeat(300)), name));

  expect(new Set(types).size).toBe(names.length);
  for (const type of types) expect(type).toMatch(actionName);
  for (const name of names) expect(nameOfServer(name)).toMatch(serverName);
  expect(typeOf(nameOfServer("Acme CRM (v2)"), "contacts.add")).toBe(
    "mcp.Acme-CRM-v2.contacts.add",
  );
});
