import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect } from "vitest";
import { allowAll, connectTo, pending, servers, statuses, test, textOf } from "./mcp-fixtures";
import { eventually } from "./sdk-fixtures";

const answers = [
  ["roots/list", ListRootsRequestSchema, { roots: [{ uri: "file:///project", name: "Project" }] }],
  ["elicitation/create", ElicitRequestSchema, { action: "accept", content: { name: "Test" } }],
  [
    "sampling/createMessage",
    CreateMessageRequestSchema,
    { model: "scripted", role: "assistant", content: { type: "text", text: "Sampled" } },
  ],
];

/** Uses each feature of the protocol, and gives all that the client saw. */
async function tour(open, client: string) {
  const heard = new Set<string>();
  const mcp = await open({
    client,
    capabilities: { roots: {}, sampling: {}, elicitation: {} },
    prepare(fresh) {
      for (const [method, schema, answer] of answers) {
        fresh.setRequestHandler(client === "old" ? schema : method, () => answer);
      }
      fresh.fallbackNotificationHandler = async ({ method }) => void heard.add(method);
    },
  });
  const hears = (name) => eventually(() => expect(heard).toContain(`notifications/${name}`));
  await hears("tools/list_changed");
  await hears("message");
  const { resources } = await mcp.listResources();
  const { uri } = resources[0];
  const steps = new Set();
  const seen = [
    mcp.getServerVersion(),
    mcp.getServerCapabilities(),
    mcp.getInstructions(),
    resources,
    await mcp.ping(),
    await mcp.listTools(),
    await mcp.listResourceTemplates(),
    await mcp.readResource({ uri }),
    await mcp.readResource({ uri: "demo://none" }).catch(({ code, message }) => [code, message]),
    await mcp.listPrompts(),
    await mcp.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } }),
    await mcp.complete({
      ref: { type: "ref/prompt", name: "completable-prompt" },
      argument: { name: "department", value: "S" },
    }),
    await mcp.setLoggingLevel("debug"),
    await mcp.subscribeResource({ uri }),
    await mcp.call("echo", { message: "line\u2028separator, 1234567890123456789 and 🙂" }),
    await mcp.call("get-sum", { a: 0.1, b: 0.2 }),
    await mcp.call("get-sum", { a: "not a number" }),
    await mcp.call("get-tiny-image"),
    await mcp.call("get-structured-content", { location: "Chicago" }),
    await mcp.call("get-annotated-message", { messageType: "error" }),
    await mcp.call("get-roots-list"),
    await mcp.call("trigger-sampling-request", { prompt: "Hello" }),
    await mcp.call("trigger-elicitation-request"),
    await mcp.call(
      "trigger-long-running-operation",
      { duration: 0.6, steps: 3 },
      { onprogress: ({ progress }) => steps.add(progress) },
    ),
    await mcp.call("toggle-subscriber-updates"),
  ];
  await hears("resources/updated");
  // A client drops the last step if the result arrives in the same chunk.
  expect(steps).toContain(1);
  return seen;
}

test.for(["old", "new"])(
  "the reference server answers the %s client as it does directly",
  async (client, { connect }) => {
    await allowAll();
    const direct = await tour((options) => connectTo(servers.everything(), options), client);
    const proxied = await tour(
      (options) => connect(["--", ...servers.everything()], options),
      client,
    );

    expect(proxied).toEqual(direct);
    expect(JSON.stringify(proxied)).toMatch(/file:\/\/\/project.*Sampled.*Name: Test/);
    expect(await statuses()).toHaveLength(11);
  },
);

test("the server gets the user's environment without the key", async ({ connect, agent }) => {
  await allowAll();
  const env = { API_TOKEN: "for the server", COPY: `Bearer ${agent.key}` };
  const mcp = await connect(["--", ...servers.everything()], { env });
  const text = textOf(await mcp.call("get-env"));

  expect(JSON.parse(text).API_TOKEN).toBe("for the server");
  expect(text).not.toContain(agent.key);
});

test("a task is gated, and is one execution until it ends", async ({ connect, reviewer }) => {
  const mcp = await connect(["--wait", "0", "--", ...servers.everything()]);
  const research = (topic) =>
    mcp.experimental.tasks.callToolStream(
      { name: "simulate-research-query", arguments: { topic } },
      undefined,
      { task: {} },
    );

  const { value: held } = await research("tides").next();
  const proposal = await pending();
  expect(proposal.type).toBe("mcp.mcp-servers-everything.simulate-research-query");
  expect(held.error.message).toContain(proposal.id);
  expect((await mcp.experimental.tasks.listTasks()).tasks).toEqual([]);

  await reviewer.edit(proposal, { edits: [{ steps: ["topic"], text: "waves" }] });
  await research("tides").next();
  await reviewer.approve(await pending());
  let last;
  for await (last of research("tides")) {
    if (last.type === "taskCreated")
      expect(await statuses()).toEqual(["revision_requested", "executing"]);
  }
  expect(textOf(last.result)).toMatch(/edited.*Research Report: waves/s);
  expect(await statuses()).toEqual(["revision_requested", "succeeded"]);
  expect((await mcp.experimental.tasks.listTasks()).tasks).toHaveLength(1);
});
