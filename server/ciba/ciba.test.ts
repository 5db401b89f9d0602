import { createRemoteJWKSet, jwtVerify } from "jose";
import * as oidc from "openid-client";
import { describe, expect, onTestFinished } from "vitest";
import { packageRoot } from "@/cli/package-root";
import { startShop } from "@/examples/shop/server";
import { shopAudience } from "@/examples/shop/tokens";
import { pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { addAgentKey } from "@/lib/agents/manage-keys";
import { loadPacket } from "@/lib/packet/packet";
import { operator } from "@/lib/platform/audit";
import { examplesIn, pendingProposal, proposals, startProgram } from "@/test/agent-programs";
import { test as base, writeConnector } from "@/test/connector-fixtures";
import {
  describeType,
  eventsOf,
  newAgent,
  newPerson,
  runOutOfTime,
  sql,
  travel,
  writeRoute,
  writeRule,
} from "@/test/fixtures";
import { refundAction } from "@/test/raw-agent";
import { refundType, smallRefunds } from "@/test/rule-fixtures";
import { grantType } from "./poll";

const audience = "https://shop.example";
const details = (changes = {}) => JSON.stringify([{ ...refundAction, ...changes }]);
const request = { scope: "openid", login_hint: "customer-4821", authorization_details: details() };

async function clientOf({ url, name, key }, method = oidc.ClientSecretPost) {
  const config = await oidc.discovery(new URL(url), name, undefined, method(key), {
    execute: [oidc.allowInsecureRequests, oidc.enableNonRepudiationChecks],
  });
  return {
    async start(changes = {}) {
      const started = await oidc.initiateBackchannelAuthentication(config, {
        ...request,
        ...changes,
      });
      const proposal = (await proposals()).find(({ id }) => id === started.proposal_id);
      return { ...proposal, ...started };
    },
    /** One poll. */
    poll: ({ auth_req_id }, more = {}) =>
      oidc.genericGrantRequest(config, grantType, { auth_req_id, ...more }),
    /** The package's own loop, without its wait before the first poll. */
    finish: (started) =>
      oidc.pollBackchannelAuthenticationGrant(config, { ...started, interval: 0.001 }, undefined, {
        signal: AbortSignal.timeout(50_000),
      }),
  };
}

/** The body of the error that a call ends in. */
const refusal = (call: Promise<unknown>) =>
  call.then(
    () => expect.unreachable("It was not refused"),
    (error) => ({ status: error.status, ...error.cause }),
  );
const errorOf = async (call: Promise<unknown>) => (await refusal(call)).error;

const test = base.extend({
  client: async ({ agent }, use) => {
    await describeType({ ...refundType, audience });
    await use(await clientOf(agent));
  },
  granted: ({ client, reviewer }, use) =>
    use(async (changes) => {
      const started = await client.start(changes);
      await reviewer.approve(started);
      return started;
    }),
  verify: ({ gate }, use) =>
    use(async (token, expected = audience) => {
      const keys = createRemoteJWKSet(new URL("/.well-known/jwks.json", gate.url));
      const checks = { issuer: gate.url, audience: expected, typ: "action+jwt" };
      return (await jwtVerify(token, keys, checks)).payload;
    }),
});

describe("a grant", () => {
  test("the manual's client waits, acts on a narrowed grant and reports", async ({
    client: _,
    agent,
    reviewer,
  }) => {
    const [source] = await examplesIn("ciba.md", "js");
    const program = startProgram([process.execPath, "--input-type=module"], {
      cwd: packageRoot,
      env: { COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key },
      input: source,
    });
    const proposal = await pendingProposal();
    const { claims } = await loadPacket(reviewer, proposal.id);
    expect(claims).toEqual({ note: "The parcel arrived damaged." });
    await reviewer.narrow(proposal, { lower: { "params.amount": "10.00" } });

    expect(await program.ended).toMatchObject({ code: 0, stdout: "Refunding 10.00\n" });
    expect(await agent.get(proposal)).toMatchObject({
      status: "succeeded",
      action: { onBehalfOf: "customer-4821" },
    });
  });

  for (const method of [oidc.ClientSecretBasic, oidc.ClientSecretPost]) {
    test(`gives tokens once, with ${method.name}`, async ({ agent, reviewer, verify }) => {
      await describeType({ ...refundType, audience });
      const client = await clientOf(agent, method);
      const started = await client.start();
      expect(started).toMatchObject({ expires_in: 24 * 3600, interval: 5 });
      expect(await errorOf(client.poll(started))).toBe("authorization_pending");
      await reviewer.approve(started);

      const tokens = await client.finish(started);
      expect(tokens).toMatchObject({
        authorization_details: [refundAction],
        execution_id: started.id,
      });
      expect(await verify(tokens.access_token)).toMatchObject({
        authorization_details: [refundAction],
      });
      await expect(verify(tokens.id_token, agent.name)).rejects.toThrow("typ");
      expect(await errorOf(client.poll(started))).toBe("invalid_grant");
    });
  }

  test("gives a token that the shop takes once, for the narrowed refund alone", async ({
    client,
    reviewer,
    gate,
  }) => {
    await describeType({ ...refundType, audience: shopAudience });
    const shop = await startShop(0, gate.url);
    onTestFinished(shop.close);
    const params = { order: "1234", ...refundAction.params };
    const started = await client.start({ authorization_details: details({ params }) });
    await reviewer.narrow(started, { lower: { "params.amount": "10.00" } });
    const { access_token: token, id_token, authorization_details } = await client.finish(started);
    const [{ params: less }] = authorization_details;

    await expect(shop.refund(params, { token })).rejects.toThrow("not the granted action");
    await expect(shop.refund(less, { token: id_token })).rejects.toThrow("not an action token");
    await shop.refund(less, { token });
    await expect(shop.refund(less, { token })).rejects.toThrow(/used/);
    expect(await shop.refunds("1234")).toMatchObject([{ amount: "10.00" }]);
  });

  test("goes to one of many polls at once", async ({ client, granted }) => {
    const started = await granted();
    const polls = await Promise.allSettled(Array.from({ length: 8 }, () => client.poll(started)));

    expect(polls.map(({ reason }) => reason?.error ?? "tokens").sort()).toEqual([
      ...Array(7).fill("invalid_grant"),
      "tokens",
    ]);
  });

  test("comes back narrowed, in the client's own shape", async ({ client, reviewer, verify }) => {
    const asked = {
      type: "billing.refund",
      amount: "25.00",
      currency: "USD",
      locations: [audience],
    };
    const sent = { authorization_details: JSON.stringify([asked]) };
    const started = await client.start(sent);
    const params = { amount: "10.00", currency: "USD", locations: [audience] };
    await reviewer.narrow(started, { lower: { "params.amount": "10.00" } });

    expect(await errorOf(client.poll(started, sent))).toBe("invalid_authorization_details");
    const less = { ...asked, amount: "10.00", environment: "production" };
    const tokens = await client.poll(started, { authorization_details: JSON.stringify([less]) });
    expect(tokens.authorization_details).toEqual([less]);
    expect(await verify(tokens.access_token)).toMatchObject({
      authorization_details: [{ params }],
    });
  });

  for (const [decision, mode] of [
    ["draftOnly", "draft"],
    ["dryRun", "dry_run"],
  ]) {
    test(`for a ${mode} gives no token, here or through the API`, async ({
      client,
      agent,
      reviewer,
    }) => {
      const started = await client.start({ modes: "live dry_run" });
      await reviewer[decision](started);

      const { proposal, ...refused } = await refusal(client.finish(started));
      expect(refused).toMatchObject({
        error: "access_denied",
        detail: expect.stringMatching("not done"),
      });
      const { body } = await agent.redeem(proposal, { mode });
      expect(body).toMatchObject({ status: "executing", mode });
      expect(body).not.toHaveProperty("token");
      expect(await errorOf(client.poll(started))).toBe("invalid_grant");
    });
  }

  test("by a rule needs nobody, and a rule's denial refuses the request", async ({ client }) => {
    await writeRule(smallRefunds);
    const started = await client.start();
    expect((await client.finish(started)).claims().sub).toBe(`grant:${started.id}`);

    await writeRule({ name: "no-refunds", effect: "deny", type: "billing.refund" });
    expect(await refusal(client.start())).toMatchObject({
      status: 403,
      error: "access_denied",
      detail: expect.stringMatching("no-refunds"),
    });
  });

  test("names the hinted person only if they approved", async ({ client, agent, granted }) => {
    const traveller = await newPerson("traveller", ["reviewer"]);
    const hint = { login_hint: "Traveller@example.com" };
    const byAnother = await granted(hint);
    const claims = (await client.finish(byAnother)).claims();
    expect(claims.sub).toBe(`grant:${byAnother.id}`);
    expect(claims).not.toHaveProperty("email");
    await agent.report(byAnother);

    await writeRoute({ type: "billing.refund", actedFor: true });
    await expect(
      granted({ ...hint, authorization_details: details({ target: undefined }) }),
    ).rejects.toThrow(/routed|not yours|cannot decide/i);
    const started = await client.start(hint);
    await traveller.approve(started);
    expect((await client.finish(started)).claims()).toMatchObject({
      sub: traveller.id,
      email: traveller.email,
      aud: "support",
    });
  });

  test("with facts needs them again, unchanged", async ({ client, granted }) => {
    const [before, after] = [7, 8].map((version) => ({ facts: JSON.stringify({ version }) }));
    const changed = await granted(before);
    expect(await refusal(client.poll(changed, after))).toMatchObject({
      error: "access_denied",
      proposal: { status: "stale" },
    });

    const started = await granted(before);
    expect(await errorOf(client.poll(started))).toBe("invalid_request");
    expect(await client.poll(started, before)).toHaveProperty("access_token");
  });

  test("is for the type's audience, which no client can choose", async ({
    client,
    granted,
    gate,
    verify,
  }) => {
    const resource = "https://other.example";
    expect(await errorOf(client.start({ resource }))).toBe("invalid_target");
    const started = await granted({ resource: audience });
    expect(await errorOf(client.poll(started, { resource }))).toBe("invalid_target");
    await verify((await client.poll(started, { resource: audience })).access_token);

    const undescribed = { authorization_details: details({ type: "mail.send" }) };
    expect(await errorOf(client.start({ ...undescribed, resource }))).toBe("invalid_target");
    const without = await granted(undescribed);
    expect(await errorOf(client.poll(without, { resource }))).toBe("invalid_target");
    await verify((await client.poll(without)).access_token, gate.url);
  });
});

describe("no token", () => {
  test("after a rejection, whose note reaches the client", async ({ client, reviewer }) => {
    const started = await client.start();
    await reviewer.reject(started, { note: "Déjà remboursé" });

    expect(await refusal(client.finish(started))).toMatchObject({
      status: 400,
      error: "access_denied",
      error_description: expect.stringMatching(/^[ !#-[\]-~]+$/),
      detail: expect.stringMatching("Déjà remboursé"),
    });
    expect(await errorOf(client.start({ binding_message: "Reworded" }))).toBe("access_denied");
  });

  test("after a revocation", async ({ client, granted, reviewer }) => {
    const started = await granted();
    await reviewer.revoke(started);

    expect(await errorOf(client.finish(started))).toBe("access_denied");
  });

  test("after the request or its grant has expired", async ({ client, granted }) => {
    const unanswered = await client.start({ requested_expiry: "600" });
    expect(unanswered.expires_in).toBe(600);
    const uncollected = await granted({ requested_expiry: "600" });
    const [lapsed, inTime] = [await granted(), await granted()];
    await runOutOfTime(lapsed);
    await travel(0.2);

    for (const started of [unanswered, uncollected, lapsed]) {
      expect(await errorOf(client.finish(started))).toBe("expired_token");
    }
    expect(await client.poll(inTime)).toHaveProperty("access_token");
  });

  test("for another client, a changed id, or the proposal's id", async ({
    client,
    granted,
    reviewer,
  }) => {
    const started = await granted();
    const other = await clientOf(await newAgent("other", reviewer.email));

    expect(await errorOf(other.poll(started))).toBe("invalid_grant");
    for (const auth_req_id of [started.id, started.auth_req_id.slice(0, -4), "x"]) {
      expect(await errorOf(client.poll({ auth_req_id }))).toBe("invalid_grant");
    }
    expect(await client.poll(started)).toHaveProperty("access_token");
  });

  test("and no proposal, for a type that a connector runs", async ({ client, granted, front }) => {
    const earlier = await granted();
    await writeConnector(front);

    expect(await refusal(client.start())).toMatchObject({
      error: "invalid_authorization_details",
      detail: expect.stringMatching("connector"),
    });
    expect(await errorOf(client.poll(earlier))).toBe("access_denied");
    expect(await proposals()).toHaveLength(1);
  });
});

describe("waiting", () => {
  test("a hasty client is slowed down, for that request only", async ({ client }) => {
    const [started, another] = [await client.start(), await client.start()];
    expect(another.id).not.toBe(started.id);
    const errors = await Promise.all([1, 2, 3].map(() => errorOf(client.poll(started))));

    expect(errors.sort()).toEqual(["authorization_pending", "slow_down", "slow_down"]);
    expect(await errorOf(client.poll(another))).toBe("authorization_pending");
    await travel(5 / 3600);
    expect(await errorOf(client.poll(started))).toBe("authorization_pending");
  });

  test("a pause and a `notBefore` hold a grant, and polls leave no events", async ({
    client,
    granted,
  }) => {
    const notBefore = new Date(Date.now() + 1800_000).toISOString();
    const started = await granted({ authorization_details: details({ notBefore }) });
    const events = await eventsOf(started);
    expect(await errorOf(client.poll(started))).toBe("authorization_pending");

    await travel(0.6);
    await pauseAgent(operator, "support");
    expect(await errorOf(client.poll(started))).toBe("authorization_pending");
    expect(await errorOf(client.start())).toBe("access_denied");
    expect(await eventsOf(started)).toEqual(events);
    await resumeAgent(operator, "support");
    expect(await client.poll(started)).toHaveProperty("access_token");
  });

  test("an outcome that is never reported is unknown, and holds the same effect", async ({
    client,
    granted,
    agent,
  }) => {
    const [first, second] = [await granted(), await granted()];
    await client.poll(first);
    expect(await errorOf(client.poll(second))).toBe("authorization_pending");

    await travel(0.1);
    expect(await agent.get(first)).toMatchObject({ status: "unknown" });
    expect(await refusal(client.poll(second))).toMatchObject({
      error: "authorization_pending",
      detail: expect.stringMatching("Nobody knows"),
    });
    await agent.report(first);
    expect(await errorOf(client.poll(second))).toBe("access_denied");
  });
});

describe("bad input", () => {
  test("gets the standard's error, names the cause, and proposes nothing", async ({ client }) => {
    await describeType({ type: "strict", schema: { type: "object", required: ["to"] } });
    const invalid = (text, cause) => [
      { authorization_details: text },
      "invalid_authorization_details",
      cause,
    ];
    const cases = [
      [{ scope: "" }, "invalid_request", "scope"],
      [{ scope: "profile" }, "invalid_scope", "openid"],
      [{ login_hint: "" }, "invalid_request", "login_hint"],
      [{ id_token_hint: "x" }, "invalid_request", "id_token_hint"],
      [{ request: "x" }, "invalid_request", "request is not supported"],
      [{ requested_expiry: "0" }, "invalid_request", "requested_expiry"],
      [{ requested_expiry: "1.5" }, "invalid_request", "requested_expiry"],
      [{ facts: "[]" }, "invalid_request", "facts"],
      [{ modes: "live later" }, "invalid_request", "modes"],
      [{ binding_message: "x".repeat(2001) }, "invalid_binding_message", "2,000"],
      [{ binding_message: "x".repeat(5 * 1024 * 1024) }, "invalid_request", "4 MiB"],
      [
        { authorization_details: details({ type: "a" }), resource: "shop" },
        "invalid_target",
        "has no audience",
      ],
      ...["", "[]", "{}", '[{"type":"a"},{"type":"b"}]'].map((text) =>
        invalid(text, "exactly one"),
      ),
      invalid("[{", "not JSON"),
      invalid("[null]", "JSON object"),
      invalid("[{}]", "type"),
      invalid('[{"type":"a","id":9007199254740993}]', "as a string"),
      invalid('[{"type":"a","to":1,"to":2}]', "twice"),
      invalid('[{"type":"strict"}]', "schema of strict"),
      invalid(details({ amount: "99" }), "amount"),
      invalid(details({ facts: {} }), "parameter of its own"),
      invalid(details({ onBehalfOf: "someone" }), "login_hint"),
    ];
    for (const [changes, error, cause] of cases) {
      expect
        .soft(await refusal(client.start(changes)))
        .toMatchObject({ error, detail: expect.stringContaining(cause) });
    }
    expect(await proposals()).toEqual([]);
    expect(await client.start({ scope: "email openid", unheard_of: "1" })).toHaveProperty("id");
  });

  test("in the form itself is refused", async ({ agent }) => {
    const authorization = `Basic ${btoa(`support:${agent.key}`)}`;
    async function post(path, body, type = "application/x-www-form-urlencoded") {
      const headers = { authorization, "content-type": type };
      const reply = await fetch(`${agent.url}/oauth/${path}`, { method: "POST", headers, body });
      expect(reply.headers.get("cache-control")).toBe("no-store");
      return (await reply.json()).error;
    }
    const form = new URLSearchParams(request).toString();

    expect(await post("backchannel", form)).toBeUndefined();
    for (const more of ["scope=openid", "binding_message=%FF", `client_secret=${agent.key}`]) {
      expect(await post("backchannel", `${form}&${more}`)).toBe("invalid_request");
    }
    expect(await post("backchannel", `${form}&client_id=other`)).toBe("invalid_client");
    expect(await post("backchannel", JSON.stringify(request), "application/json")).toBe(
      "invalid_request",
    );
    expect(await post("token", "grant_type=client_credentials")).toBe("unsupported_grant_type");
    expect(await post("token", `grant_type=${grantType}`)).toBe("invalid_request");
  });

  test("a key must be the named agent's, live, and scoped for the call", async ({
    agent,
    reviewer,
  }) => {
    for (const wrong of [{ name: "other" }, { key: "cs_wrong" }]) {
      const client = await clientOf({ ...agent, ...wrong });
      expect(await refusal(client.start())).toMatchObject({ status: 401, error: "invalid_client" });
    }
    const basic = await clientOf({ ...agent, key: "cs_wrong" }, oidc.ClientSecretBasic);
    await expect(basic.start()).rejects.toMatchObject({
      status: 401,
      cause: [{ scheme: "basic" }],
    });

    const scoped = async (scope) =>
      clientOf({ ...agent, ...(await addAgentKey(operator, "support", scope)), name: "support" });
    const [proposer, executor] = [await scoped("propose"), await scoped("execute")];
    expect(await errorOf(executor.start())).toBe("unauthorized_client");
    const started = await proposer.start();
    await reviewer.approve(started);
    expect(await errorOf(proposer.poll(started))).toBe("unauthorized_client");
    expect(await executor.poll(started)).toHaveProperty("access_token");

    await sql(`UPDATE agent_keys SET "revokedAt" = now()`);
    expect(await errorOf(executor.poll(started))).toBe("invalid_client");
  });
});
