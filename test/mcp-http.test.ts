import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer as everything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, onTestFinished } from "vitest";
import { allowAll, linesIn, pending, runsIn, serve, statuses, test, textOf } from "./mcp-fixtures";
import { answerLiterally } from "./mcp-literal.mjs";
import { notesServer } from "./mcp-notes.mjs";
import { eventually } from "./sdk-fixtures";

function serveNotes(folder: string, authorization: string | null = null) {
  const handler = createMcpHandler(() => notesServer(folder));
  const fetch = (request: Request) =>
    request.headers.get("authorization") === authorization
      ? handler.fetch(request)
      : new Response("Who?", { status: 401 });
  return serve(getRequestListener(fetch, { overrideGlobalObjects: false }));
}

test.for(["old", "new"])(
  "the %s client reaches a new server, with a header from the environment",
  async (client, { connect, folder, reviewer }) => {
    const { url } = await serveNotes(folder, "Bearer secret");
    await expect(connect(["--url", url], { client })).rejects.toThrow("HTTP 401");

    const env = { NOTES_AUTH: "Bearer secret" };
    const mcp = await connect(["--url", url, "--header-env", "Authorization=NOTES_AUTH"], {
      client,
      env,
    });
    for (const [region, decide] of [
      ["us", reviewer.reject],
      ["Zürich", reviewer.approve],
    ]) {
      const deploying = mcp.call("deploy", { region });
      await decide(await pending());
      await deploying;
    }
    expect(runsIn(folder)).toEqual([{ tool: "deploy", region: "Zürich" }]);
  },
);

test.for(["old", "new"])(
  "the %s client has a session with an old server, which ends with it",
  async (client, { connect }) => {
    await allowAll();
    const { server, cleanup } = everything();
    const ended = [];
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessionclosed: (id) => ended.push(id),
    });
    await server.connect(transport);
    onTestFinished(() => cleanup(transport.sessionId));
    const { url } = await serve((request, response) => transport.handleRequest(request, response));

    const mcp = await connect(["--url", url], { client, capabilities: { sampling: {} } });
    mcp.fallbackRequestHandler = async () => ({
      model: "scripted",
      role: "assistant",
      content: { type: "text", text: "Sampled" },
    });
    expect(textOf(await mcp.call("trigger-sampling-request", { prompt: "Hello" }))).toContain(
      "Sampled",
    );
    await mcp.close();

    expect(ended).toHaveLength(1);
    expect(await statuses()).toEqual(["succeeded"]);
  },
);

test("cancelling hangs up on a server of the 2026 revision", async ({ connect, folder }) => {
  await allowAll();
  const mcp = await connect(["--url", (await serveNotes(folder)).url], { client: "new" });
  const cancel = new AbortController();
  const lingering = mcp.call("linger", {}, { signal: cancel.signal });
  await eventually(() => expect(runsIn(folder)).toHaveLength(1));
  cancel.abort();

  await expect(lingering).rejects.toThrow();
  await eventually(() => expect(runsIn(folder)[1]).toEqual({ tool: "linger", cancelled: true }));
  await eventually(async () => expect(await statuses()).toEqual(["unknown"]));
});

test.for([
  ["application/json", (answer) => answer],
  ["text/event-stream", (answer) => `: waiting\r\n\r\nid: 1\r\ndata: ${answer}\r\n\r\n`],
])("long numbers keep their digits both ways in %s", async ([type, frame], { raw, folder }) => {
  await allowAll();
  const { url } = await serve(async (request, response) => {
    const answer = answerLiterally(folder, await text(request));
    response.writeHead(200, { "content-type": type }).end(frame(answer));
  });
  const proxy = raw(["--url", url]);
  proxy.write(
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"order","_meta":{"n":9007199254740993}}}`,
  );

  expect(await proxy.lineFor(1)).toContain(`{"id":1234567890123456789}`);
  expect(linesIn(join(folder, "heard")).at(-1)).toContain(`{"n":9007199254740993}`);
});

test.for([
  ["a refusal", "failed", (response) => response.writeHead(403).end()],
  ["a gateway's error", "unknown", (response) => response.writeHead(502).end()],
  ["a cut connection", "unknown", (response) => response.destroy()],
  [
    "an empty stream",
    "unknown",
    (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(),
  ],
])(
  "a call that meets %s is %s, and is not sent again",
  async ([, status, fail], { raw, folder }) => {
    await allowAll();
    const { url } = await serve(async (request, response) => {
      const body = await text(request);
      const answer = answerLiterally(folder, body);
      if (body.includes("tools/call")) fail(response);
      else response.writeHead(200, { "content-type": "application/json" }).end(answer);
    });
    const { result } = await raw(["--url", url]).ask("tools/call", { name: "order" });

    expect(result.isError).toBe(true);
    expect(await statuses()).toEqual([status]);
    expect(
      linesIn(join(folder, "heard")).filter((line) => line.includes("tools/call")),
    ).toHaveLength(1);
  },
);

test.for(["Authorization=COUNTERSIGN_KEY", "Authorization=UNSET", "Authorization: Bearer secret"])(
  "--header-env %s is refused, and not repeated",
  async (pair, { raw, folder, agent }) => {
    const proxy = raw(["--url", (await serveNotes(folder)).url, "--header-env", pair]);

    expect(await proxy.ended).toBe(2);
    expect(proxy.output.stderr).toContain("variable");
    for (const secret of [agent.key, "secret"]) expect(proxy.output.stderr).not.toContain(secret);
  },
);
