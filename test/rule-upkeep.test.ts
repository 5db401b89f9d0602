import { describe, expect } from "vitest";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { reconcile } from "@/lib/proposals/decide";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { reviewRule, storeEnabled } from "@/lib/rules/store";
import {
  describeType,
  eventsOf,
  newAgent,
  newPerson,
  runOutOfTime,
  sql,
  test,
  travel,
  writeRule,
} from "./fixtures";
import { inDollars, is, refundOf, refundType, run, smallRefunds, told } from "./rule-fixtures";

const next = async (agent) => told(await agent.propose(refundOf("5")));
const allows = "The rule small-refunds allows this.";

describe("a rule stops allowing until it is reviewed", () => {
  test("when its review is overdue", async ({ agent, reviewer }) => {
    await writeRule({ ...smallRefunds, reviewEvery: "2d" });
    await travel(47.9);
    expect(await next(agent)).toBe(allows);
    await travel(48.1);
    expect(await next(agent)).toContain("its review is overdue");
    await reviewRule(reviewer, "small-refunds");
    expect(await next(agent)).toBe(allows);
  });

  test("after failures, which a new version does not wipe", async ({ agent, reviewer }) => {
    await writeRule({ ...smallRefunds, stopAfter: { failures: 2 } });
    await run(agent, refundOf("5"), "failed");
    await run(agent, refundOf("5"), "unknown");
    const unused = await agent.propose(refundOf("5"));
    await run(agent, refundOf("5"), "failed");
    expect(await eventsOf(unused)).toContain("proposal.revoked");
    await writeRule({ ...smallRefunds, stopAfter: { failures: 2 }, reviewEvery: "9d" });
    expect(await next(agent)).toContain("it has stopped after 2 failures");
    await reviewRule(reviewer, "small-refunds");
    expect(await next(agent)).toBe(allows);
  });

  test("after an unknown outcome, even one that nobody has noticed or that is later settled", async ({
    agent,
    reviewer,
  }) => {
    await writeRule({ ...smallRefunds, stopAfter: { unknown: 1 } });
    const lost = await agent.propose({ ...refundOf("5"), attempt: "never-reported" });
    expect(await next(agent)).toBe(allows);
    await runOutOfTime(lost);
    expect(await next(agent)).toContain("it has stopped after 1 unknown outcome");
    await reconcile(reviewer, { id: lost.id, status: "succeeded", note: "It is in the ledger." });
    expect(await next(agent)).toContain("it has stopped");
  });

  test("after an incident under a read, but not its failures", async ({ agent, reviewer }) => {
    await describeType({ type: "files.read", impact: "read" });
    await writeRule({ type: "files.read", stopAfter: { failures: 1, unknown: 1 } });
    const read = { action: { type: "files.read", params: {} } };
    await run(agent, read, "failed");
    const { id } = await run(agent, read, "unknown");
    expect((await agent.propose(read)).status).toBe("approved");
    await reportIncident(reviewer, { id, severity: "minor", note: "The wrong file." });
    expect((await agent.propose(read)).status).toBe("pending");
  });

  test("after an incident that is severe enough", async ({ agent, reviewer }) => {
    await writeRule({ ...smallRefunds, stopAfter: { incident: "major" } });
    const { id } = await run(agent, refundOf("5"));
    await reportIncident(reviewer, { id, severity: "minor", note: "A typo." });
    expect(await next(agent)).toBe(allows);
    await reportIncident(reviewer, { id, severity: "severe", note: "The wrong account." });
    expect(await next(agent)).toContain("it has stopped after an incident");
  });

  test("after a report that contradicts an outcome", async ({ agent }) => {
    await writeRule({ ...smallRefunds, stopAfter: { failures: 10 } });
    await agent.report(await run(agent, refundOf("5")), { status: "failed" });
    expect(await next(agent)).toContain("it has stopped after an incident");
  });
});

test("its reviewers can report an incident on an outcome, and later its recovery", async ({
  agent,
  reviewer,
}) => {
  const [auditor, stranger] = [
    await newPerson("auditor", ["auditor"]),
    await newPerson("stranger", ["reviewer", "admin"]),
  ];
  const proposal = await agent.propose();
  const report = (person, severity) =>
    reportIncident(person, { id: proposal.id, severity, note: "It went wrong." });
  const recover = () => reportRecovery(reviewer, { id: proposal.id, recovery: "recovered" });
  await expect(report(reviewer, "major")).rejects.toThrow("Nothing ran");
  await reviewer.approve(proposal);
  await agent.redeem(proposal);
  await agent.report(proposal);
  await expect(recover()).rejects.toThrow("Report the incident first");
  await expect(report(stranger, "major")).rejects.toThrow("not yours to see");
  await expect(report(auditor, "major")).rejects.toThrow("Only its reviewers");
  await report(reviewer, "major");
  await report(reviewer, "minor");
  await recover();
  expect(await sql("SELECT status, incident, recovery FROM proposals")).toEqual([
    { status: "succeeded", incident: "major", recovery: "recovered" },
  ]);
  expect(JSON.stringify(await sql("SELECT data FROM events"))).not.toContain("went wrong");
});

describe("what people have approved", () => {
  async function approved(agent, reviewer, request, answer = "approve") {
    const proposal = await agent.propose(request);
    await reviewer[answer](proposal);
    return proposal;
  }
  const statusOf = async (agent, ...refund) => (await agent.propose(refundOf(...refund))).status;

  test("makes a destination familiar, for that agent and environment alone", async ({
    agent,
    reviewer,
  }) => {
    await describeType(refundType);
    await writeRule({ when: [inDollars] });
    const other = await newAgent("other", reviewer.email);
    const first = await agent.propose(refundOf("5", { to: ["a@example.com", "b@example.com"] }));
    expect(await told(first)).toContain("to has a destination that no person has approved");
    expect(await statusOf(agent, "5", { to: "a@example.com" })).toBe("pending");
    await reviewer.approve(first);

    expect(await statusOf(agent, "5", { to: "A@Example.com" })).toBe("approved");
    for (const to of [["b@example.com", "c@example.com"], "c@example.com, X <a@example.com>"]) {
      expect(await statusOf(agent, "5", { to })).toBe("pending");
    }
    expect(await statusOf(other, "5", { to: "a@example.com" })).toBe("pending");
    const { action } = refundOf("5", { to: "a@example.com" });
    expect((await agent.propose({ action: { ...action, environment: "staging" } })).status).toBe(
      "pending",
    );
  });

  test("does not include a draft, a revoked grant, an incident, or what a rule allowed", async ({
    agent,
    reviewer,
  }) => {
    await describeType(refundType);
    await writeRule({
      name: "pinned",
      when: [is("params.to", "eq", "pinned"), is("params.pin", "exists")],
    });
    await writeRule({});
    await run(agent, refundOf("5", { to: "pinned", pin: true }));
    await approved(agent, reviewer, refundOf("5", { to: "drafted" }), "draftOnly");
    await reviewer.revoke(await approved(agent, reviewer, refundOf("5", { to: "revoked" })));
    const regretted = await approved(agent, reviewer, refundOf("5", { to: "regretted" }));
    await agent.redeem(regretted);
    expect(await statusOf(agent, "5", { to: "regretted" })).toBe("approved");
    await reportIncident(reviewer, { id: regretted.id, severity: "minor", note: "Fraud." });
    for (const to of ["pinned", "drafted", "revoked", "regretted"]) {
      expect(await statusOf(agent, "5", { to })).toBe("pending");
    }
  });

  test.for(["allow", "ask"])(
    "sets what is an unusual amount, on a rule that says %s",
    async (effect, { agent, reviewer }) => {
      await describeType(refundType);
      await writeRule({});
      await writeRule({
        name: effect === "ask" ? "outliers" : "routine",
        effect,
        unusual: { field: "params.amount", times: 3 },
      });
      const first = await agent.propose(refundOf("100"));
      expect(await told(first)).toContain("no person has approved a comparable amount");
      await reviewer.narrow(first, { lower: { "params.amount": "10" } });
      expect(await statusOf(agent, "30")).toBe("approved");
      expect(await told(await agent.propose(refundOf("30.01")))).toContain(
        "more than 3 times the largest",
      );
      expect(await statusOf(agent, "1", { currency: "KWD" })).toBe("pending");
    },
  );
});

describe("who may write a rule", () => {
  test("owners for their own agents, and admins for all", async ({ agent: _, reviewer }) => {
    const [stranger, admin] = [
      await newPerson("stranger", ["owner"]),
      await newPerson("admin", ["admin"]),
    ];
    const as = (author, rule) =>
      writeRule({ name: author.name, owner: author.email, ...rule }, author);
    for (const effect of ["allow", "deny"]) {
      await expect(as(stranger, { effect, agent: "support" })).rejects.toThrow("not your agent");
      await expect(as(reviewer, { effect })).rejects.toThrow(
        "Only an admin can write a rule for all",
      );
      await as(reviewer, { effect, agent: "support" });
      await as(admin, { effect });
    }
    await expect(as(reviewer, { agent: "support", owner: stranger.email })).rejects.toThrow(
      "Only an admin can give",
    );
    await expect(
      as(await newPerson("plain", ["reviewer", "auditor"]), { agent: "support" }),
    ).rejects.toThrow();
  });

  test("only its owner or an admin changes, disables or reviews it", async ({
    agent,
    reviewer,
  }) => {
    const admin = await newPerson("admin", ["admin"]);
    await writeRule({ ...smallRefunds, owner: admin.email }, admin);
    const changes = [
      (person) => reviewRule(person, "small-refunds"),
      (person) => setRuleEnabled(person, "small-refunds", false),
      (person) => writeRule({ ...smallRefunds, owner: person.email, reviewEvery: "1d" }, person),
    ];
    for (const change of changes) {
      await expect(change(reviewer)).rejects.toThrow("Only its owner or an admin");
      await change(admin);
    }
    expect(await next(agent)).toContain("it is disabled");
    const events = await sql(
      `SELECT type FROM events WHERE type LIKE 'rule.%' AND "actorId" = $1 ORDER BY id`,
      admin.id,
    );
    expect(events.map(({ type }) => type)).toEqual([
      "rule.saved",
      "rule.reviewed",
      "rule.saved",
      "rule.saved",
    ]);
  });

  test("a team's rule lasts while one of its members can answer for it", async ({ agent }) => {
    const members = [
      await newPerson("one", ["owner"], ["shop"]),
      await newPerson("two", ["owner"], ["shop"]),
    ];
    await newPerson("three", ["reviewer"], ["shop"]);
    await writeRule({ ...smallRefunds, owner: "shop" });
    await disablePerson(operator, members[0].email);
    expect(await next(agent)).toBe(allows);
    await disablePerson(operator, members[1].email);
    expect(await next(agent)).toContain("it has no active owner");
  });

  test("enabling it again does not revive a grant from before", async ({ agent }) => {
    await writeRule(smallRefunds);
    const granted = await agent.propose(refundOf("5"));
    await storeEnabled(operator, "small-refunds", false);
    await storeEnabled(operator, "small-refunds", true);
    expect((await agent.redeem(granted)).body.code).toBe("revoked");
    expect(await next(agent)).toBe(allows);
  });
});
