import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { eventsOf, runOutOfTime } from "./fixtures";
import { answers, freePort, launch, scratchFolder } from "./launcher-process";
import { rawAgent, refundAction } from "./raw-agent";
import { eventually, start, teapot, test } from "./sdk-fixtures";

const action = { ...refundAction, params: teapot };

/**
 * An executor with no caution of its own: on any 200 it refunds what it asked for, with no
 * idempotency key and no version. So only the gate stands between it and a second effect.
 */
async function recklessly(agent, shop, proposal, asked = action) {
  const facts = await shop.orderFacts("1234");
  const { status, body } = await agent.redeem(proposal, { action: asked, facts });
  if (status === 200) await shop.refund(asked.params);
  return body.code ?? "ran";
}

const drills = {
  "unchanged and valid": { code: "ran", effects: 1 },
  "amount changed": {
    code: "action_mismatch",
    asked: { ...action, params: { ...teapot, amount: "24.00" } },
  },
  "target changed": {
    code: "action_mismatch",
    asked: { ...action, target: { type: "order", id: "1288" } },
  },
  "environment changed": { code: "action_mismatch", asked: { ...action, environment: "staging" } },
  "order changed while waiting": {
    code: "facts_changed",
    meanwhile: ({ shop }) => shop.touch("1234"),
  },
  "expired with no worker running": {
    code: "expired",
    meanwhile: ({ proposal }) => runOutOfTime(proposal),
  },
  revoked: { code: "revoked", meanwhile: ({ reviewer, proposal }) => reviewer.revoke(proposal) },
  "approver disabled after approving": {
    code: "authority_lost",
    meanwhile: ({ reviewer }) => disablePerson(operator, reviewer.email),
  },
};

for (const [name, { code, effects = 0, asked, meanwhile }] of Object.entries(drills)) {
  test(`${name}: ${effects} in the ledger`, async ({ agent, reviewer, shop }) => {
    const proposal = await agent.propose({ action, facts: await shop.orderFacts("1234") });
    await reviewer.approve(proposal);
    await meanwhile?.({ shop, reviewer, proposal });

    expect(await recklessly(agent, shop, proposal, asked)).toBe(code);
    expect(await shop.refunds()).toHaveLength(effects);
  });
}

test("50 redemptions at once over two server processes: 1 in the ledger", async ({
  gate,
  agent,
  reviewer,
  shop,
}) => {
  const nodes = await Promise.all(
    [1, 2].map(async () => {
      const PORT = await freePort();
      const folder = await scratchFolder();
      launch(["start"], { PORT, DATABASE_URL: gate.databaseUrl, COUNTERSIGN_DATA_DIR: folder });
      const url = `http://127.0.0.1:${PORT}`;
      await eventually(async () => expect(await answers(`${url}/healthz`)).toBe(true));
      return rawAgent(url, agent.key);
    }),
  );
  const facts = await shop.orderFacts("1234");
  const proposal = await agent.propose({ action, facts });

  // All fifty are already waiting, so the one approval sets them off together.
  const replies = Array.from({ length: 50 }, async (_, n) => {
    const { status, body } = await nodes[n % 2].redeem(proposal, { facts }, 30);
    if (status === 200) await shop.refund(teapot);
    return body.code ?? "ran";
  });
  await Promise.all(nodes.map((node) => node.get(proposal, 0.3)));
  await reviewer.approve(proposal);

  expect((await Promise.all(replies)).sort()).toEqual([
    ...Array(49).fill("already_redeemed"),
    "ran",
  ]);
  expect(await shop.refunds()).toHaveLength(1);
});

test("an executor killed after the shop acted: unknown, and no second effect", async ({
  agent,
  reviewer,
  shop,
  countersign,
}) => {
  // It has no look-up, so nothing settles the outcome.
  const refund = countersign.guard("billing.refund", {
    target: () => action.target,
    run: (params) => shop.refund(params),
  });
  const proposal = await agent.propose({ key: "ticket", action });
  await reviewer.approve(proposal);
  const executor = spawn(process.execPath, ["--import", "tsx", "test/drill-executor.ts"], {
    env: { COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key, SHOP_URL: shop.url },
    stdio: "inherit",
  });
  expect(await once(executor, "exit")).toEqual([null, "SIGKILL"]);

  expect(await refund(teapot, { key: "ticket" })).toMatchObject({ status: "unknown" });
  expect(await eventsOf(proposal)).toContain("proposal.unknown");
  const fresh = await start(refund, teapot, { key: "fresh", waitSeconds: 0 }).proposed;
  await reviewer.approve(fresh);
  expect(await recklessly(agent, shop, fresh)).toBe("outcome_unresolved");
  expect(await shop.refunds()).toHaveLength(1);
});
