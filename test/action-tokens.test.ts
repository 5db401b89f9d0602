import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { actionVerifier } from "@countersign/sdk/verify";
import { createLocalJWKSet, decodeJwt, decodeProtectedHeader, jwtVerify } from "jose";
import { expect, onTestFinished, vi } from "vitest";
import { packageRoot } from "@/cli/package-root";
import { refundTool } from "@/examples/agents/support";
import { startShop } from "@/examples/shop/server";
import { shopAudience as audience } from "@/examples/shop/tokens";
import { operator } from "@/lib/platform/audit";
import {
  publicKeys,
  rotateSigningKey,
  signingKeys,
  signJwt,
  withdrawSigningKey,
} from "@/lib/platform/signing-keys";
import { describeType, newAgent, newPerson, sql, travel, writeRule } from "./fixtures";
import { refundAction } from "./raw-agent";
import { teapot, test as base } from "./sdk-fixtures";

const { type } = refundAction;
const agents = ["support"];
const action = { ...refundAction, params: teapot };

const test = base.extend({
  shop: async ({ gate }, use) => {
    const shop = await startShop(0, gate.url);
    await use(shop);
    await shop.close();
  },
  verify: ({ gate }, use) => use(actionVerifier({ issuer: gate.url, audience, agents })),
  /** Has an action approved, redeems it and closes the execution. */
  tokenFor: async ({ agent, reviewer }, use) => {
    await describeType({ type, audience });
    await use(async (given = action) => {
      const proposal = await agent.propose({ action: given });
      await reviewer.approve(proposal);
      const { body } = await agent.redeem(proposal);
      await agent.report(body);
      return body.token;
    });
  },
});

const refusal = (attempt: Promise<unknown>) =>
  attempt.then(
    () => "accepted",
    ({ code }) => code,
  );

/** Moves one of this process's clocks, as a destination would find it later. */
function skip(clock: DateConstructor | Performance, seconds: number) {
  const real = clock.now.bind(clock);
  const spy = vi.spyOn(clock, "now").mockImplementation(() => real() + seconds * 1000);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a token is a standard JWT that names the agent, the execution and the action", async ({
  gate,
  agent,
  reviewer,
}) => {
  await describeType({ type, audience });
  const proposal = await agent.propose({ action: { ...action, onBehalfOf: "customer-4821" } });
  await reviewer.approve(proposal);
  const { body } = await agent.redeem(proposal);

  const keys = await (await fetch(`${gate.url}/.well-known/jwks.json`)).json();
  const expected = { issuer: gate.url, audience, typ: "action+jwt" };
  const { payload } = await jwtVerify(body.token, createLocalJWKSet(keys), expected);
  const iat = Math.floor(Date.parse(body.startedAt) / 1000);
  expect(payload).toMatchObject({ sub: "support", jti: body.id, iat, exp: iat + 60 });
  expect(payload.authorization_details).toEqual([
    { ...proposal.action, digest: expect.any(String) },
  ]);
  expect(keys.keys[0]).not.toHaveProperty("d");
  expect(JSON.stringify(await sql("SELECT * FROM signing_keys"))).not.toContain("PRIVATE");
});

test("only the holder of the attempt gets the token, and asking again extends nothing", async ({
  agent,
}) => {
  await describeType({ type, audience });
  await writeRule({ type });
  const attempt = randomUUID();
  const proposal = await agent.propose({ attempt });
  await travel(30 / 3600);

  const again = await agent.redeem(proposal, { attempt });
  expect(decodeJwt(again.body.token)).toEqual(decodeJwt(proposal.execution.token));
  const others = [
    await agent.get(proposal),
    await agent.propose({ attempt: randomUUID() }),
    (await agent.redeem(proposal)).body,
    (await agent.call("POST", `/executions/${proposal.id}/renew`)).body,
    (await agent.report(proposal, { status: "unknown" })).body,
    (await agent.redeem(proposal, { attempt })).body,
  ];
  const resent = await agent.call("POST", `/executions/${proposal.id}/resend`, {
    keptSeconds: 86_400,
  });
  expect(resent.status).toBe(200);
  expect(JSON.stringify([others, resent.body])).not.toContain('"token"');
});

test.for([
  ["dryRun", "dry_run", audience],
  ["draftOnly", "draft", audience],
  ["approve", "live", undefined],
])(
  "%s, in mode %s with audience %s, gives no token",
  async ([decision, mode, audience], { agent, reviewer }) => {
    await describeType({ type, audience });
    const proposal = await agent.propose({ modes: ["live", "dry_run"] });
    await reviewer[decision](proposal);

    const { status, body } = await agent.redeem(proposal, { mode });
    expect([status, body.token]).toEqual([200, undefined]);
  },
);

test("a narrowed grant's token is good for the lesser action alone", async ({
  agent,
  reviewer,
  shop,
}) => {
  await describeType({ type, audience, fields: { "params.amount": { narrow: "lower" } } });
  const proposal = await agent.propose({ action });
  await reviewer.narrow(proposal, { lower: { "params.amount": "10.00" } });
  const { grant } = await agent.get(proposal);
  const { token } = (await agent.redeem(proposal, { action: grant.action })).body;

  await expect(shop.refund(teapot, { token })).rejects.toThrow("not the granted action");
  await shop.refund(grant.action.params, { token });
  expect(await shop.refunds()).toMatchObject([{ amount: "10.00" }]);
});

test("the shop refuses a token that is missing, late, replayed, or for another audience or amount", async ({
  shop,
  tokenFor,
}) => {
  const token = await tokenFor();
  await describeType({ type, audience: "warehouse" });

  await expect(shop.refund(teapot)).rejects.toThrow("takes an action token");
  await expect(shop.refund(teapot, { token: await tokenFor() })).rejects.toThrow("for warehouse");
  await expect(shop.refund({ ...teapot, amount: "26.00" }, { token })).rejects.toThrow("params");
  await expect(shop.refund({ ...teapot, to: "elsewhere" }, { token })).rejects.toThrow("params");
  const late = skip(Date, 60);
  await expect(shop.refund(teapot, { token })).rejects.toThrow("60 seconds have passed");
  late.mockRestore();
  expect(await shop.refunds()).toEqual([]);

  await shop.refund(teapot, { token });
  await expect(shop.refund(teapot, { token })).rejects.toThrow("has been used");
  expect(await shop.refunds()).toHaveLength(1);
});

test.for(["a person", "a rule"])(
  "the guard hands `run` the token when %s grants, and keeps it out of the outcome",
  async (by, { countersign, shop, approved }) => {
    await describeType({ type, audience });
    if (by === "a rule") await writeRule({ type });
    const outcome = await refundTool(countersign, shop)(teapot, by === "a rule" ? {} : approved);

    expect(outcome.status).toBe("succeeded");
    expect(await shop.refunds()).toHaveLength(1);
    expect(JSON.stringify(outcome)).not.toContain('"token"');
  },
);

test("every part of the action counts, and the order of keys does not", async ({
  verify,
  tokenFor,
}) => {
  const params = { b: [1e-7, null, "é\u0000😀"], 10: true, 9: { z: 1, Z: 2 }, a: 1 };
  const granted = { ...action, params, onBehalfOf: "customer-4821" };
  const token = await tokenFor(granted);

  for (const change of [
    { type: "billing.charge" },
    { environment: "staging" },
    { target: { type: "order", id: "1288" } },
    { target: undefined },
    { onBehalfOf: "customer-1" },
    { params: { ...params, a: "1" } },
    { params: { ...params, a: new Date() } },
  ]) {
    expect(await refusal(verify(token, { ...granted, ...change }))).toBe("action_mismatch");
  }
  const reordered = Object.fromEntries(Object.entries(params).reverse());
  expect(await verify(token, { type, target: action.target, params: reordered })).toMatchObject({
    agent: "support",
    onBehalfOf: "customer-4821",
  });
});

test("large and secret params are bound, and not spelled out", async ({ verify, tokenFor }) => {
  await describeType({ type, audience, fields: { "params.password": { secret: true } } });
  for (const params of [{ text: "x".repeat(100_000) }, { password: "hunter2" }]) {
    const token = await tokenFor({ ...action, params });

    expect(decodeJwt(token).authorization_details[0]).not.toHaveProperty("params");
    expect(await refusal(verify(token, { ...action, params: {} }))).toBe("action_mismatch");
    expect(await refusal(verify(token, { ...action, params }))).toBe("accepted");
  }
});

test("only Countersign's own action tokens pass", async ({ verify, tokenFor }) => {
  const token = await tokenFor();
  const claims = decodeJwt(token);
  const [head, body, signature] = token.split(".");
  const encoded = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");

  for (const bad of [
    "nonsense",
    `${head}.${encoded({ ...claims, jti: "another" })}.${signature}`,
    `${head}.${body}.AAAA`,
    `${encoded({ ...decodeProtectedHeader(token), alg: "none" })}.${body}.`,
    await signJwt(claims, "JWT"),
    await signJwt({ ...claims, iss: "https://other.example.com" }, "action+jwt"),
    await signJwt({ ...claims, iat: claims.iat + 600, exp: claims.exp + 600 }, "action+jwt"),
  ]) {
    expect(await refusal(verify(bad, action))).toBe("token_invalid");
  }
  const uses = await Promise.all([1, 2, 3].map(() => refusal(verify(token, action))));
  expect(uses.sort()).toEqual(["accepted", "token_used", "token_used"]);
});

test("another owner's agent, approved by that owner, gets nothing at the shop", async ({
  shop,
  tokenFor,
}) => {
  const token = await tokenFor();
  const stranger = await newPerson("stranger", ["owner", "reviewer"]);
  const stray = await newAgent("stray", stranger.email);
  const proposal = await stray.propose({ action });
  await stranger.approve(proposal);
  const { body } = await stray.redeem(proposal);

  await expect(shop.refund(teapot, { token: body.token })).rejects.toThrow("stray may not act");
  await shop.refund(teapot, { token });
  expect(await shop.refunds()).toHaveLength(1);
});

test.for([undefined, [], "support"].map((agents) => ({ agents })))(
  "a verifier whose agents are $agents is not made",
  ({ agents }) => {
    expect(() => actionVerifier({ issuer: "http://localhost", audience, agents })).toThrow(
      "`agents`",
    );
  },
);

test("a token is good once among a destination's processes, and across restarts", async ({
  gate,
  tokenFor,
}) => {
  const program = `
    const { actionVerifier } = await import("./sdk/dist/verify/index.js");
    const [options, token, action] = JSON.parse(process.argv[1]);
    console.log(await actionVerifier(options)(token, action).then(() => "accepted", (e) => e.code));`;
  const given = JSON.stringify([{ issuer: gate.url, audience, agents }, await tokenFor(), action]);
  const inNewProcess = () =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", program, given], {
      cwd: packageRoot,
    }).then(({ stdout }) => stdout.trim());

  const atOnce = await Promise.all([inNewProcess(), inNewProcess()]);
  expect(atOnce.sort()).toEqual(["accepted", "token_used"]);
  await gate.restart();
  expect(await inNewProcess()).toBe("token_used");
});

test("Countersign notes a use only of its own action token, in time by its own clock", async ({
  gate,
  verify,
  tokenFor,
}) => {
  const token = await tokenFor();
  const use = async (token) =>
    (await fetch(`${gate.url}/tokens/use`, { method: "POST", body: JSON.stringify({ token }) }))
      .status;

  expect(await use(token.replace(/[^.]+$/, "AAAA"))).toBe(401);
  expect(await use(await signJwt(decodeJwt(token), "JWT"))).toBe(401);
  expect(await use(7)).toBe(422);
  await travel(61 / 3600);
  expect(await refusal(verify(token, action))).toBe("token_unconfirmed");
  await travel(0);
  expect(await refusal(verify(token, action))).toBe("accepted");
});

test("a destination can keep what has been used in a store of its own", async ({
  gate,
  tokenFor,
}) => {
  await sql("CREATE TABLE used (id text PRIMARY KEY)");
  const insert = (id) =>
    sql("INSERT INTO used VALUES ($1) ON CONFLICT DO NOTHING RETURNING id", id);
  const token = await tokenFor();
  const using = (firstUse) =>
    refusal(actionVerifier({ issuer: gate.url, audience, agents, firstUse })(token, action));
  const firstUse = async (id) => (await insert(id)).length > 0;

  expect(await using(firstUse)).toBe("accepted");
  expect(await using(firstUse)).toBe("token_used");
  expect(await using(insert)).toBe("token_used");
  expect(await sql("SELECT id FROM used")).toEqual([{ id: decodeJwt(token).jti }]);
});

test("while Countersign is away nothing passes, and no token is used up", async ({
  gate,
  verify,
  tokenFor,
}) => {
  const [first, second] = [await tokenFor(), await tokenFor()];
  const whileAway = (token, code) =>
    gate.restart(async () => expect(await refusal(verify(token, action))).toBe(code));

  await whileAway(first, "keys_unavailable");
  expect(await refusal(verify(first, action))).toBe("accepted");
  await whileAway(second, "token_unconfirmed");
  expect(await refusal(verify(second, action))).toBe("accepted");
});

test("many first needs at once make one key", async () => {
  const sets = await Promise.all(Array.from({ length: 6 }, publicKeys));
  expect(new Set(sets.flatMap(({ keys }) => keys.map(({ kid }) => kid))).size).toBe(1);
});

test("through a rotation, a key set that is ten minutes old or new checks every token", async () => {
  const moments = [];
  for (const minute of [0, 1, 6, 11, 15, 17, 21, 26, 32]) {
    await travel(minute / 60);
    if (minute === 1) await rotateSigningKey(operator).then(() => rotateSigningKey(operator));
    moments.push({ minute, keys: await publicKeys(), token: await signJwt({}, "JWT") });
  }
  for (const { token, minute } of moments) {
    for (const { keys } of moments.filter((other) => Math.abs(other.minute - minute) <= 10)) {
      await jwtVerify(token, createLocalJWKSet(keys));
    }
  }
  const [first, last] = [moments[0], moments.at(-1)];
  await expect(jwtVerify(first.token, createLocalJWKSet(last.keys))).rejects.toThrow(
    "no applicable key",
  );
  expect(
    await sql(`SELECT "actorKind" FROM events WHERE type = 'signing_key.added' ORDER BY id`),
  ).toEqual([{ actorKind: "system" }, { actorKind: "operator" }]);
});

test("a withdrawn key is replaced at once, and its tokens are refused", async ({
  verify,
  tokenFor,
}) => {
  const [first, second] = [await tokenFor(), await tokenFor()];
  await verify(first, action);
  const [{ id }] = await signingKeys();
  await expect(withdrawSigningKey(operator, "mistyped")).rejects.toThrow("No published key");
  await withdrawSigningKey(operator, id);

  expect(await refusal(verify(second, action))).toBe("token_unconfirmed");
  skip(performance, 61);
  expect(await refusal(verify(second, action))).toBe("token_invalid");
  await withdrawSigningKey(operator, (await signingKeys())[0].id);
  expect(await refusal(verify(await tokenFor(), action))).toBe("accepted");
  expect(await sql("SELECT data FROM events WHERE type = 'signing_key.withdrawn'")).toContainEqual({
    data: { id },
  });
});
