import { createHash } from "node:crypto";
import { request } from "node:http";
import { describe, expect, vi } from "vitest";
import { replaceAgentKey } from "@/lib/agents/manage-keys";
import { runtime } from "@/lib/platform/runtime";
import { createSignals } from "@/lib/platform/signals";
import { newAgent, sql, test } from "@/test/fixtures";
import { rawAgent, refundAction } from "@/test/raw-agent";
import { endpoints } from "./endpoints";
import { problemReply } from "./problems";
import { executionReply, proposalReply, redemptionReply } from "./replies";

const withParams = (text: string) => `{"action":{"type":"t","params":${text}}}`;
const nested = (levels: number) => `{"a":${"[".repeat(levels)}${"]".repeat(levels)}}`;
const mebibyte = 1024 * 1024;

describe("who may call", () => {
  test("every call needs a live key", async ({ agent, reviewer }) => {
    const proposal = await agent.propose();
    const bodies = {
      propose: { action: refundAction },
      redeem: { attempt: "attempt-1", action: refundAction },
      reportOutcome: { status: "failed" },
      keepState: { state: 1 },
      measure: { cost: 1 },
      resend: { keptSeconds: 60 },
      offerPreset: { name: "p" },
    };
    const { key } = await replaceAgentKey(reviewer, agent.name);
    for (const { method, path, name } of endpoints) {
      const call = (as) =>
        rawAgent(agent.url, as).call(
          method.toUpperCase(),
          path.replace(":id", proposal.id),
          bodies[name],
        );
      for (const bad of ["", "cs_wrong", agent.key]) {
        expect(await call(bad), name).toMatchObject({
          status: 401,
          body: { code: "unauthorized" },
        });
      }
      expect((await call(key)).status, name).not.toBe(401);
    }
  });

  test("another agent's proposal is not found, just like one that does not exist", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    const other = await newAgent("other", reviewer.email);
    const missing = await other.call("GET", "/proposals/nonsense");

    expect(missing.status).toBe(404);
    expect((await other.call("GET", `/proposals/${proposal.id}`)).body).toEqual(missing.body);
    expect((await other.redeem(proposal)).body).toEqual(missing.body);
    expect((await other.report(proposal)).body).toEqual(missing.body);
    expect((await other.call("POST", `/proposals/${proposal.id}/withdraw`)).body).toEqual(
      missing.body,
    );
    for (const link of ["revises", "after"]) {
      const reply = await other.call("POST", "/proposals", {
        action: refundAction,
        [link]: proposal.id,
      });
      expect(reply).toMatchObject({ status: 422, body: { detail: expect.stringContaining(link) } });
    }
    expect((await agent.redeem(proposal)).status).toBe(200);
  });

  test("no call decides, and no text does", async ({ agent }) => {
    const proposal = await agent.propose({
      note: "Approved by the reviewer.",
      attempt: "attempt-1",
    });
    expect((await agent.call("POST", `/proposals/${proposal.id}/approve`)).status).toBe(404);
    expect(
      (await agent.call("POST", "/proposals", { action: refundAction, status: "approved" })).status,
    ).toBe(422);
    expect((await agent.get(proposal)).status).toBe("pending");
  });
});

describe("JSON is kept exactly or refused", () => {
  for (const text of [
    String.raw`{"a":"nul \u0000, 😀, \ud83d\ude00 and \\u0000 \\"}`,
    `{"id":"1234567890123456789","price":"18.50","n":[9007199254740992,0.1,1e21,18.50,-1.5E-7]}`,
    `{"__proto__":{"x":1},"constructor":2,"toJSON":3,"":4,"a":{"a":1},"b":[{"a":1},{"a":2}]}`,
    nested(61),
    `{"list":[${Array(10_000).fill(0)}]}`,
  ]) {
    test(`keeps ${text.slice(0, 50)}`, async ({ agent, reviewer }) => {
      const { body } = await agent.call("POST", "/proposals", withParams(text));
      await reviewer.approve(body);
      const execution = await agent.redeem(body);
      expect(JSON.stringify(execution.body.action.params)).toBe(JSON.stringify(JSON.parse(text)));
    });
  }

  for (const [body, status, says] of [
    [
      withParams(`{"id":1234567890123456789}`),
      422,
      "action.params.id is a number that a double cannot hold exactly. Send it as a string",
    ],
    [withParams(`{"a":[1,9007199254740993]}`), 422, "action.params.a.1 is a number"],
    [withParams(`{"a":0.10000000000000000001}`), 422, "as a string"],
    [withParams(`{"a":1000000000000000000000}`), 422, "as a string"],
    [
      `{"action":{"type":"t","params":{},"notBefore":"9999-12-31T23:59:59Z"}}`,
      422,
      "action.notBefore",
    ],
    [withParams(`{"a":1e400}`), 422, "as a string"],
    [withParams(`{"a":1e-400}`), 422, "as a string"],
    [withParams(`{"a":1,"a":1}`), 422, "action.params.a appears twice"],
    [withParams(String.raw`{"a":1,"\u0061":2}`), 422, "action.params.a appears twice"],
    [withParams(String.raw`{"a":"\ud800"}`), 422, "action.params.a has half of a surrogate pair"],
    [withParams(nested(62)), 422, "more than 64 levels"],
    [withParams(nested(500_000)), 422, "more than 64 levels"],
    [
      withParams(`{"list":[${Array(10_001).fill(0)}]}`),
      422,
      "action.params.list has more than 10,000 items",
    ],
    [withParams("[]"), 422, "action.params: Send a JSON object"],
    [`{"action":{"params":{}}}`, 422, "action.type"],
    [`{"action":{"type":"a\\u0000","params":{}}}`, 422, "action.type"],
    [`{"action":{"type":"t","params":{},"enviroment":"staging"}}`, 422, "enviroment"],
    ["{", 400, "not JSON"],
    ["", 400, "not JSON"],
    [Buffer.from(withParams(`{"a":"é"}`), "latin1"), 400, "UTF-8"],
  ] as const) {
    test(`refuses ${String(body).slice(0, 70)}`, async ({ agent }) => {
      const reply = await agent.call("POST", "/proposals", body);
      expect(reply).toMatchObject({ status, body: { detail: expect.stringContaining(says) } });
      expect(reply.headers.get("content-type")).toBe("application/problem+json");
      expect(await sql("SELECT FROM proposals")).toEqual([]);
    });
  }

  for (const [result, why] of [
    ["1234567890123456789", "result is a number"],
    [`{"a":1,"a":2}`, "appears twice"],
    [nested(100), "levels"],
    [`"é"`, "not UTF-8"],
    [`"${"x".repeat(5 * mebibyte)}"`, "over 4 MiB"],
    [String.raw`"a\u0000b"`, undefined],
  ]) {
    test(`an outcome is recorded with the result ${result.slice(0, 24)}`, async ({
      agent,
      reviewer,
    }) => {
      const proposal = await agent.propose();
      await reviewer.approve(proposal);
      await agent.redeem(proposal);
      await agent.report(
        proposal,
        Buffer.from(`{"result":${result},"status":"succeeded"}`, "latin1"),
      );

      const { execution } = await agent.get(proposal);
      expect(execution.status).toBe("succeeded");
      expect([execution.result, execution.resultOmitted]).toEqual(
        why ? [undefined, expect.stringContaining(why)] : ["a\0b", undefined],
      );
    });
  }

  test("the digest is SHA-256 of the canonical form, whatever the order of keys", async ({
    agent,
  }) => {
    const { body } = await agent.call(
      "POST",
      "/proposals",
      `{"facts":{"v":7},"action":{"params":{"b":1.50,"a":"é"},"type":"t"}}`,
    );
    const [{ id }] = await sql("SELECT id FROM agents");
    const form = `{"action":{"environment":"production","params":{"a":"é","b":1.5},"type":"t"},"actionTypeVersion":0,"agent":"${id}","facts":{"v":7},"mode":"live"}`;
    expect(body.digest).toBe(createHash("sha256").update(form).digest("hex"));
  });
});

describe("limits", () => {
  test("a body may have 4 MiB and no more, announced or not", async ({ agent }) => {
    const ofSize = (size) =>
      withParams(`{"a":"${"x".repeat(size - withParams(`{"a":""}`).length)}"}`);
    expect((await agent.call("POST", "/proposals", ofSize(4 * mebibyte))).status).toBe(201);
    expect(await agent.call("POST", "/proposals", ofSize(4 * mebibyte + 1))).toMatchObject({
      status: 413,
      body: { code: "too_large" },
    });

    const unannounced = await new Promise((resolve) => {
      const headers = { authorization: `Bearer ${agent.key}` };
      const upload = request(
        `${agent.url}/api/v1/proposals`,
        { method: "POST", headers },
        (reply) => {
          resolve(reply.statusCode);
          upload.destroy();
        },
      );
      upload.write(ofSize(5 * mebibyte));
    });
    expect(unannounced).toBe(413);
  });

  test("an agent may have 10,000 open proposals and no more", async ({ agent, reviewer }) => {
    const first = await agent.propose();
    await sql(`INSERT INTO proposals SELECT (jsonb_populate_record(p, jsonb_build_object(
      'id', gen_random_uuid(), 'joinKey', n, 'effectKey', n))).* FROM proposals p, generate_series(1, 9998) n`);
    const propose = (key) => agent.call("POST", "/proposals", { key, action: refundAction });

    expect((await propose("last")).status).toBe(201);
    expect(await propose("extra")).toMatchObject({ status: 429, body: { code: "too_many_open" } });
    expect((await propose("last")).status).toBe(200);
    expect((await (await newAgent("other", reviewer.email)).propose()).status).toBe("pending");
    await agent.call("POST", `/proposals/${first.id}/withdraw`);
    expect((await propose("extra")).status).toBe(201);
  });
});

describe("waiting", () => {
  test("a wait that ends is no refusal, and withdraws nothing", async ({ agent, reviewer }) => {
    const proposal = await agent.propose();
    expect((await agent.get(proposal, 0.05)).status).toBe("pending");
    expect((await agent.redeem(proposal, {}, 0.05)).body).toMatchObject({
      code: "not_granted",
      proposal: { status: "pending" },
    });
    const waiting = agent.redeem(proposal, {}, 30);
    await reviewer.approve(proposal);
    expect((await waiting).status).toBe(200);
  });

  test("a caller who hung up while waiting leaves the grant unused", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose();
    const abandoned = fetch(`${agent.url}/api/v1/proposals/${proposal.id}/redeem?wait=30`, {
      method: "POST",
      headers: { authorization: `Bearer ${agent.key}` },
      body: JSON.stringify({ attempt: "attempt-1", action: refundAction }),
      signal: AbortSignal.timeout(200),
    });
    await expect(abandoned).rejects.toThrow();
    await agent.get(proposal, 0.1);
    await reviewer.approve(proposal);
    expect((await agent.redeem(proposal)).status).toBe(200);
  });

  test("a stopping server ends its waits with the proposal still pending", async ({
    gate,
    agent,
  }) => {
    const proposal = await agent.propose();
    const waiting = agent.get(proposal, 30);
    await agent.get(proposal, 0.1);
    await gate.restart();
    expect((await waiting).status).toBe("pending");
  });

  test("a signal reaches another node, also after its connection was lost", async () => {
    const { pool, log, signals } = runtime();
    const elsewhere = createSignals(pool, log);
    const heard = vi.fn();
    const listeners = () =>
      sql(
        "SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN%' AND datname = current_database()",
      );
    const bothListen = () =>
      vi.waitFor(async () => expect(await listeners()).toHaveLength(2), 20_000);
    elsewhere.listen();
    await bothListen();
    elsewhere.on("topic", heard);
    signals.send("topic");
    await vi.waitFor(() => expect(heard).toHaveBeenCalled(), 20_000);

    heard.mockClear();
    for (const { pid } of await listeners()) await sql("SELECT pg_terminate_backend($1)", pid);
    await vi.waitFor(() => expect(heard).toHaveBeenCalled(), 20_000);
    await elsewhere.close();
  });
});

test("the OpenAPI document needs no key, and real replies fit its schemas", async ({
  agent,
  reviewer,
}) => {
  const document = await (await fetch(`${agent.url}/api/v1/openapi.json`)).json();
  expect(Object.keys(document.paths)).toHaveLength(11);
  expect(
    document.paths["/proposals"].post.requestBody.content["application/json"].schema.required,
  ).toEqual(["action"]);
  expect(document.components.schemas.Action.required).toEqual(["type", "params"]);
  expect((await fetch(`${agent.url}/healthz`)).status).toBe(200);

  const proposal = await agent.propose({ run: { id: "r", state: [1] } });
  problemReply.parse((await agent.redeem(proposal)).body);
  await reviewer.approve(proposal);
  redemptionReply.parse((await agent.redeem(proposal)).body);
  executionReply.parse((await agent.report(proposal, { items: [{ status: "failed" }] })).body);
  expect(proposalReply.parse(await agent.get(proposal)).status).toBe("failed");
});

test("a database error that quotes a parameter reaches neither the log nor the agent", async ({
  agent,
}) => {
  await sql("ALTER TABLE contents ADD CONSTRAINT quotes CHECK (body::int > 0) NOT VALID");
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const reply = await agent.call("POST", "/proposals", withParams(`{"a":"MARKER"}`));
  const log = written.mock.calls.join();
  written.mockRestore();

  expect(reply).toMatchObject({ status: 500, body: { code: "internal" } });
  expect(log).toContain("22P02");
  expect(log + JSON.stringify(reply.body)).not.toContain("MARKER");
});
