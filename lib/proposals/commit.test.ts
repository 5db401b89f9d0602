import { createHash } from "node:crypto";
import { expect } from "vitest";
import { pauseAgent } from "@/lib/agents/manage-agents";
import { decide } from "@/lib/gate/decide";
import { redeem } from "@/lib/gate/redeem";
import { disablePerson } from "@/lib/people/manage-people";
import { operator, system } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { eventsOf, newPerson, sql, test } from "@/test/fixtures";
import { commit } from "./commit";
import { loadSnapshot } from "./snapshot";

/** Loads and judges a redemption now, and commits it when told to. */
async function slowRedemption({ id, action }) {
  const snapshot = (await loadSnapshot(system, id))!;
  const { change } = redeem(snapshot, {
    attempt: "slow",
    action,
    facts: {},
    mode: "live",
    leaseSeconds: 60,
  });
  expect(change?.event).toBe("proposal.executing");
  return async () => (await commit(system, snapshot, snapshot.proposal, change!)) !== undefined;
}

const overtakers = {
  "nothing happens": [true, () => undefined],
  "the grant is revoked": [false, ({ reviewer, proposal }) => reviewer.revoke(proposal)],
  "the approver is disabled": [false, ({ reviewer }) => disablePerson(operator, reviewer.email)],
  "the agent is paused": [false, ({ agent }) => pauseAgent(operator, agent.name)],
  "another execution of the effect starts and ends": [
    false,
    async ({ agent, reviewer, proposal }) => {
      const other = await agent.propose({ action: { ...proposal.action, params: {} } });
      await reviewer.approve(other);
      await agent.redeem(other);
      await agent.report(other);
    },
  ],
} as const;

for (const [what, [commits, meanwhile]] of Object.entries(overtakers)) {
  test(`a redemption ${commits ? "commits" : "is lost"} if ${what} after its snapshot`, async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    const finish = await slowRedemption(proposal);
    await meanwhile({ agent, reviewer, proposal });

    expect(await finish()).toBe(commits);
    expect((await eventsOf(proposal)).includes("proposal.executing")).toBe(commits);
  });
}

test("a write is lost if the deadline passes after its snapshot", async ({ agent, reviewer }) => {
  const proposal = await agent.propose();
  const loaded = (await loadSnapshot(reviewer, proposal.id))!;
  // As if it had been loaded a minute ago, half a minute before its deadline.
  const ago = (seconds) => new Date(loaded.now.getTime() - seconds * 1000);
  const old = { ...loaded, now: ago(60), proposal: { ...loaded.proposal, deadline: ago(30) } };
  const approval = (s) => decide(s, reviewer, { kind: "approve", digest: proposal.digest }).change!;

  expect(await commit(reviewer, old, old.proposal, approval(old))).toBeUndefined();
  expect(await commit(reviewer, loaded, loaded.proposal, approval(loaded))).toEqual([]);
});

test("a change whose event cannot be written does not happen", async ({ agent, reviewer }) => {
  const proposal = await agent.propose();
  await sql("ALTER TABLE events ADD CONSTRAINT broken CHECK (false) NOT VALID");
  await expect(reviewer.approve(proposal)).rejects.toThrow("broken");
  await expect(pauseAgent(operator, agent.name)).rejects.toThrow();

  expect((await agent.get(proposal)).status).toBe("pending");
  expect(
    await sql(`SELECT FROM decisions UNION ALL SELECT FROM agents WHERE "pausedAt" IS NOT NULL`),
  ).toEqual([]);
});

test("the database refuses to change or remove decisions and events", async ({
  agent,
  reviewer,
}) => {
  await reviewer.approve(await agent.propose());
  for (const table of ["decisions", "events"]) {
    for (const statement of [
      `UPDATE ${table} SET at = now()`,
      `DELETE FROM ${table}`,
      `TRUNCATE ${table} CASCADE`,
    ]) {
      await expect(sql(statement)).rejects.toThrow("append-only");
    }
  }
  expect(await sql("SELECT FROM decisions")).toHaveLength(1);
});

test("what people and agents write is stored only as content, and keys not at all", async ({
  agent,
  reviewer,
}) => {
  const m = "MARKER";
  const action = { type: "t", target: { type: "order", id: m }, params: { to: m }, onBehalfOf: m };
  const request = { action, facts: { m }, note: m, profile: { m }, run: { id: m, state: m } };
  const [run, rejected] = [
    await agent.propose({ ...request, key: m }),
    await agent.propose({ ...request, key: "b" }),
  ];
  await reviewer.reject(rejected, { note: m, block: "exact" });
  await agent.redeem(run, { attempt: m + m });
  const done = await agent.propose({ action: { ...action, params: { m } } });
  await reviewer.approve(done, { note: m });
  await agent.redeem(done, { attempt: m + m });
  await agent.report(done, { status: "succeeded", result: m });

  const holders = async (text) => {
    const tables = await sql("SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'");
    const counts = await Promise.all(
      tables.map(({ name }) => sql(`SELECT FROM "${name}" t WHERE strpos(t::text, $1) > 0`, text)),
    );
    return tables.filter((_, index) => counts[index].length > 0).map(({ name }) => name);
  };
  expect(await holders(m)).toEqual(["contents"]);
  expect(await holders(agent.key)).toEqual([]);
});

test("a decision names, by a salted hash, the digest and sentence that were seen", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose();
  await expect(reviewer.approve({ ...proposal, digest: "0".repeat(64) })).rejects.toThrow(
    "not the offer on your screen",
  );
  await reviewer.approve(proposal);
  const [{ hash, salt, body, personId }] = await sql(
    `SELECT * FROM decisions d JOIN contents c ON c.hash = d."contentHash"`,
  );

  expect(personId).toBe(reviewer.id);
  expect(JSON.parse(body)).toEqual({
    digest: proposal.digest,
    sentence: expect.stringContaining("order 1234"),
  });
  expect(
    createHash("sha256")
      .update(salt + body)
      .digest("base64url"),
  ).toBe(hash);
});

test("times are right although the database runs in another zone", async ({ agent }) => {
  const [{ reset_val: zone }] = await sql(
    "SELECT reset_val FROM pg_settings WHERE name = 'TimeZone'",
  );
  expect(zone).not.toMatch(/UTC|GMT/);
  await newPerson("someone", ["auditor"]);
  const proposal = await agent.propose({ expiresInSeconds: 600 });

  const [{ epoch }] = await sql(
    `SELECT extract(epoch FROM deadline) * 1000 AS epoch FROM proposals`,
  );
  expect(Date.parse(proposal.expiresAt)).toBe(Number(epoch));
  expect((await runtime().db.proposal.findFirstOrThrow()).deadline?.getTime()).toBe(Number(epoch));
  expect(await sql(`SELECT FROM events WHERE abs(extract(epoch FROM now() - at)) > 600`)).toEqual(
    [],
  );
});
