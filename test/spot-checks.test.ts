import { describe, expect } from "vitest";
import { loadPacket } from "@/lib/packet/packet";
import { viewRule } from "@/lib/policy/view-rule";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { answerSpotCheck, drawSpotChecks } from "@/lib/proposals/spot-checks";
import { erasePart } from "./erase-part";
import { describeType, newPerson, sql, writeRule } from "./fixtures";
import { test } from "./notification-fixtures";
import { refundOf, run } from "./rule-fixtures";

const rest = 4 * 3600;
const inbox = (person, view = "spot-checks") => loadInbox(person, inboxFilter.parse({ view }));
const queued = async (person) => (await inbox(person)).rows.map(({ id }) => id);
const answer = (person, { id }, verdict, more = {}) =>
  answerSpotCheck(person, { id, verdict, readSeconds: 5, ...more });

async function drawn(agent, terms = {}) {
  await writeRule(terms);
  const proposal = await run(agent, refundOf("10"));
  await drawSpotChecks();
  return proposal;
}

describe("drawing", () => {
  test("takes a rule's first use, quietly", async ({
    agent,
    reviewer,
    smtp,
    receiver,
    connect,
    after,
  }) => {
    await writeRule({});
    await connect(smtp);
    await connect(receiver);
    const { id } = await run(agent, refundOf("10"));
    await drawSpotChecks();
    await drawSpotChecks();
    await after(60);

    expect(await queued(reviewer)).toEqual([id]);
    expect(await inbox(reviewer, "decided")).toMatchObject({
      rows: [],
      counts: { waiting: 0, "spot-checks": 1 },
    });
    expect(await sql("SELECT topic FROM deliveries")).toEqual([]);
  });

  test("then takes one in so many, after a rest", async ({ agent, reviewer, after }) => {
    await drawn(agent, { spotCheckEvery: 3 });
    const uses = [await run(agent, refundOf("10")), await run(agent, refundOf("10"))];
    await after(rest + 1, drawSpotChecks);
    expect(await queued(reviewer)).toHaveLength(1);
    uses.push(await run(agent, refundOf("10")));
    await drawSpotChecks();
    expect(uses.map(({ id }) => id)).toContain((await queued(reviewer))[1]);

    for (const amount of ["1", "2", "3"]) await run(agent, refundOf(amount));
    await after(rest - 60, drawSpotChecks);
    expect(await queued(reviewer)).toHaveLength(2);
    await after(61, drawSpotChecks);
    expect(await queued(reviewer)).toHaveLength(3);
  });

  test("stops at ten unanswered, until one is answered", async ({ agent, reviewer, after }) => {
    const first = await drawn(agent, { spotCheckEvery: 1 });
    for (let round = 0; round < 10; round++) {
      await run(agent, refundOf("10"));
      await after(rest + 1, drawSpotChecks);
    }
    expect(await queued(reviewer)).toHaveLength(10);
    await answer(reviewer, first, "fine");
    await drawSpotChecks();
    expect((await viewRule(reviewer, "routine")).spotChecks).toMatchObject({ queued: 10, fine: 1 });
  });

  test("leaves out reads, what is still running, and a rule that says 0", async ({
    agent,
    reviewer,
  }) => {
    await describeType({ type: "files.read", impact: "read" });
    await writeRule({ name: "files", type: "files.*" });
    await run(agent, { action: { type: "files.read", params: {} } });
    const running = await agent.propose({
      action: { type: "files.write", params: {} },
      attempt: crypto.randomUUID(),
    });
    await drawn(agent, { type: "billing.refund", spotCheckEvery: 0 });
    expect(await queued(reviewer)).toEqual([]);

    await agent.report(running);
    await drawSpotChecks();
    expect(await queued(reviewer)).toEqual([running.id]);
  });

  test("passes over what has been erased", async ({ agent, reviewer, admin }) => {
    await writeRule({});
    const uses = [];
    for (let n = 0; n < 6; n++) uses.push(await run(agent, refundOf("10")));
    const [kept, ...others] = uses;
    for (const one of others) await erasePart(one, "content", admin);
    await drawSpotChecks();
    expect(await queued(reviewer)).toEqual([kept.id]);

    await erasePart(kept, "content", admin);
    expect(await queued(reviewer)).toEqual([]);
    await expect(answer(reviewer, kept, "fine")).rejects.toThrow("waits for no spot check");
  });
});

describe("answering", () => {
  test("is for its reviewers and its agent's owner, once", async ({ agent, reviewer, admin }) => {
    const proposal = await drawn(agent);
    const auditor = await newPerson("auditor", ["auditor", "reviewer"]);
    for (const person of [auditor, admin, await newPerson("other", ["reviewer", "owner"])]) {
      expect((await inbox(person)).counts["spot-checks"]).toBe(0);
      await expect(answer(person, proposal, "fine")).rejects.toThrow(
        /Only its reviewers|not yours/,
      );
    }
    expect((await loadPacket(auditor, proposal.id)).may.spotCheck).toBe(false);
    expect((await loadPacket(reviewer, proposal.id)).may.spotCheck).toBe(true);

    await answer(reviewer, proposal, "fine", { readSeconds: 90_000 });
    await expect(answer(reviewer, proposal, "wrong", { note: "No" })).rejects.toThrow(
      "not recorded",
    );
    const { verdict, readSeconds } = (await loadPacket(reviewer, proposal.id)).timeline.at(-1);
    expect([verdict, readSeconds < 3600]).toEqual(["fine", true]);
    expect((await inbox(reviewer, "decided")).rows).toEqual([]);
    expect((await run(agent, refundOf("10"))).status).toBe("executing");
  });

  test("that it should not have run stops the rule, and the owner is told", async ({
    agent,
    reviewer,
    smtp,
    connect,
    after,
  }) => {
    const proposal = await drawn(agent);
    await connect(smtp);
    await expect(answer(reviewer, proposal, "wrong")).rejects.toThrow("Say why");
    await answer(reviewer, proposal, "wrong", { note: "Refunded twice" });
    await after(60);

    expect(smtp.mails.map(({ subject }) => subject)).toEqual([
      expect.stringMatching(/^An incident/),
    ]);
    expect((await inbox(reviewer, "decided")).rows).toMatchObject([{ incident: "minor" }]);
    expect((await run(agent, refundOf("10"))).status).toBe("pending");
  });

  test("leaves a rule that tolerates minor incidents in force", async ({ agent, reviewer }) => {
    const proposal = await drawn(agent, { stopAfter: { incident: "major" } });
    await answer(reviewer, proposal, "wrong", { note: "Refunded twice" });
    expect((await run(agent, refundOf("10"))).status).toBe("executing");
  });
});
