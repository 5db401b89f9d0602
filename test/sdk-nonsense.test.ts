import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { inspect } from "node:util";
import { Countersign } from "@countersign/sdk";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";

interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** A function is given the request's body. */
  body?: unknown;
}

const action = { type: "mail.send", environment: "production", params: { to: "ada" } };
const expiresAt = "2099-01-01T00:00:00Z";
const approved = { id: "p", status: "approved", url: "/p", digest: "d", action, expiresAt };
const execution = { id: "e", status: "executing", mode: "live", idempotencyKey: "k", action };
const sensible: Record<string, Answer> = {
  proposals: { status: 201, body: approved },
  redeem: { body: execution },
  outcome: { body: { ...execution, status: "succeeded" } },
};

/** Calls a guarded tool against a server that answers sensibly, apart from `answers`. */
async function callWith(answers: Record<string, Answer>, root = "") {
  const paths: string[] = [];
  const server = createServer(async (request, response) => {
    const sent = await json(request).catch(() => undefined);
    const [path] = request.url!.split("?");
    paths.push(path);
    const { status = 200, headers, body } = { ...sensible, ...answers }[path.split("/").at(-1)!];
    const reply = typeof body === "function" ? body(sent) : body;
    response
      .writeHead(status, headers)
      .end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`;
  const run = vi.fn(() => "sent");
  const send = new Countersign({ url, key: "key", retrySeconds: 0 }).guard("mail.send", { run });
  return { outcome: send(action.params, { waitSeconds: 0 }), run, paths };
}

test("sensible answers run the tool once", async () => {
  const { outcome, run } = await callWith({});

  expect(await outcome).toMatchObject({ status: "succeeded", result: "sent" });
  expect(run).toHaveBeenCalledOnce();
});

const nonsense: Record<string, Answer> = {
  "an empty object": { body: {} },
  null: { body: null },
  "no body": { status: 204 },
  "a sign-in page": { headers: { "content-type": "text/html" }, body: "<h1>Sign in</h1>" },
  "a proxy's refusal": { status: 403, body: "Forbidden" },
  "half of its JSON": { body: JSON.stringify(execution).slice(0, 40) },
  "an unknown status": { body: { ...approved, ...execution, status: "fine" } },
  "a redirect": { status: 307, headers: { location: "/elsewhere/redeem" }, body: execution },
};

describe.each(["proposals", "redeem"])("when %s answers with", (step) => {
  test.each(Object.entries(nonsense))("%s, nothing runs", async (_, answer) => {
    const { outcome, run, paths } = await callWith({ [step]: answer });

    await expect(outcome).rejects.toMatchObject({
      code: "bad_reply",
      message: expect.stringContaining("COUNTERSIGN_URL"),
    });
    expect(run).not.toHaveBeenCalled();
    expect(paths).not.toContain("/elsewhere/redeem");
  });
});

test.each(
  Object.entries({
    "other params": { action: { ...action, params: { to: "eve" } } },
    "an added param": { action: { ...action, params: { to: "ada", bcc: "eve" } } },
    "another type": { action: { ...action, type: "mail.delete" } },
    "another environment": { action: { ...action, environment: "staging" } },
    "an added target": { action: { ...action, target: { type: "list", id: "all" } } },
    "no action": { action: undefined },
    "no idempotency key": { idempotencyKey: "" },
    "a dry run's mode": { mode: "dry_run" },
    "a finished execution": { status: "succeeded" },
  }),
)("a redemption with %s runs nothing", async (_, change) => {
  const { outcome, run } = await callWith({ redeem: { body: { ...execution, ...change } } });

  await expect(outcome).rejects.toMatchObject({ code: "bad_reply" });
  expect(run).not.toHaveBeenCalled();
});

describe("a proposal that comes back executing", () => {
  const other = { ...action, params: { to: "eve" } };
  const executing = (change: { execution?: object }) => ({
    body: ({ attempt }) => ({
      ...{ ...approved, status: "executing", grant: { action, mode: "live" }, ...change },
      execution: { ...execution, attempt, ...change.execution },
    }),
  });

  test("under the call's own attempt runs the tool once", async () => {
    const { outcome, run, paths } = await callWith({ proposals: executing({}) });

    expect(await outcome).toMatchObject({ status: "succeeded" });
    expect(run).toHaveBeenCalledOnce();
    expect(paths).toHaveLength(2);
  });

  test.each([undefined, "another attempt", true])("under %s runs nothing", async (attempt) => {
    const { outcome, run } = await callWith({ proposals: executing({ execution: { attempt } }) });

    expect(await outcome).toMatchObject({ status: "executing" });
    expect(run).not.toHaveBeenCalled();
  });

  test.each(
    Object.entries({
      "another action": { action: other },
      "a grant of another action": { grant: { action: other, mode: "live" } },
      "a draft's grant": { grant: { action, mode: "draft" } },
      "no grant": { grant: undefined },
      "a dry run's execution": { execution: { mode: "dry_run" } },
      "a finished execution": { execution: { status: "succeeded" } },
      "no idempotency key": { execution: { idempotencyKey: "" } },
    }),
  )("with %s runs nothing", async (_, change) => {
    const { outcome, run } = await callWith({ proposals: executing(change) });

    await expect(outcome).rejects.toMatchObject({ code: "bad_reply" });
    expect(run).not.toHaveBeenCalled();
  });
});

describe("a lesser grant", () => {
  const less = { ...action, params: { to: "a" } };
  const granted = (status: string, grant?: object) => ({ body: { ...approved, status, grant } });
  const narrowed = granted("narrowed", { action: less, mode: "live" });

  test("that the redemption matches runs the tool with its params", async () => {
    const redeem = { body: { ...execution, action: less } };
    const { outcome, run } = await callWith({ proposals: narrowed, redeem });

    expect(await outcome).toMatchObject({ status: "succeeded", narrowed: true });
    expect(run).toHaveBeenCalledExactlyOnceWith(less.params, expect.anything());
  });

  test.each(
    Object.entries({
      "is redeemed as the whole action": narrowed,
      "is a draft, redeemed live": granted("draft_only", { action, mode: "draft" }),
      "is missing": granted("narrowed"),
      "has a mode that its status denies": granted("draft_only", { action, mode: "live" }),
      "is called approved": granted("approved", { action, mode: "dry_run" }),
      "differs in more than params": granted("narrowed", {
        action: { ...action, environment: "staging" },
        mode: "live",
      }),
    }),
  )("that %s runs nothing", async (_, proposals) => {
    const { outcome, run } = await callWith({ proposals });

    await expect(outcome).rejects.toMatchObject({ code: "bad_reply" });
    expect(run).not.toHaveBeenCalled();
  });
});

test("only a live execution counts as already done", async () => {
  const finished = (mode: string) => {
    const body = { ...approved, status: "succeeded" };
    return callWith({
      proposals: { body: { ...body, execution: { ...execution, status: "succeeded", mode } } },
    });
  };

  await expect((await finished("live")).outcome).resolves.toMatchObject({ alreadyDone: true });
  await expect((await finished("dry_run")).outcome).resolves.toMatchObject({
    status: "dry_run_only",
  });
});

test("nonsense in reply to the report does not cost the caller the result", async () => {
  const { outcome } = await callWith({ outcome: { body: {} } });

  expect(await outcome).toMatchObject({
    status: "succeeded",
    result: "sent",
    reportError: { code: "bad_reply" },
  });
});

test("a path in the server's address is kept", async () => {
  const { outcome, paths } = await callWith({}, "/gate/");
  await outcome;

  expect(paths[0]).toBe("/gate/api/v1/proposals");
});

describe("settings", () => {
  const url = "http://127.0.0.1:4300";
  afterEach(() => void vi.unstubAllEnvs());

  test("a missing or malformed one is named", () => {
    vi.stubEnv("COUNTERSIGN_URL", undefined).stubEnv("COUNTERSIGN_KEY", undefined);

    expect(() => new Countersign({ key: "key" })).toThrow("COUNTERSIGN_URL");
    expect(() => new Countersign({ url: "localhost:4300", key: "key" })).toThrow("COUNTERSIGN_URL");
    expect(() => new Countersign({ url })).toThrow("COUNTERSIGN_KEY");
    expect(() => new Countersign({ url, key: "two\nlines" })).toThrow("COUNTERSIGN_KEY");
  });

  test("they come from the environment, and printing the client does not show the key", () => {
    vi.stubEnv("COUNTERSIGN_URL", url).stubEnv("COUNTERSIGN_KEY", "a-secret\n");

    expect(inspect(new Countersign(), { depth: null, showHidden: true })).not.toContain("a-secret");
  });

  test("a tool needs a run handler", () => {
    const guard = (tool) => () => new Countersign({ url, key: "key" }).guard("mail.send", tool);

    expect(guard({ draft: vi.fn() })).toThrow("has no `run`");
    expect(guard({ run: vi.fn() })).not.toThrow();
  });

  test("a lease that the server would refuse is refused before anyone is asked", () => {
    const guard = (leaseSeconds: number) => () =>
      new Countersign({ url, key: "key" }).guard("mail.send", { run: vi.fn(), leaseSeconds });

    for (const seconds of [0, 1.5, 86_401, NaN]) expect(guard(seconds)).toThrow("leaseSeconds");
    for (const seconds of [1, 86_400]) expect(guard(seconds)).not.toThrow();
  });
});
