import { describe, expect } from "vitest";
import { exportReceipt } from "@/lib/history/receipt";
import { verifyReceipt } from "@/lib/history/verify";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { erasePart } from "@/test/erase-part";
import {
  describeType,
  eventsOf,
  newPerson,
  runOutOfTime,
  sql,
  test,
  travel,
  writeRoute,
  writeRule,
} from "@/test/fixtures";
import { loadPacket } from "./packet";
import { loadRecord } from "./record";
import { revealEvidence } from "./reveal";
import { explain } from "./why";

const type = "billing.credit";
const credit = {
  type,
  consequence: "Credit {params.amount} to {params.account}",
  fields: { "params.amount": { narrow: "lower" }, "params.title": { change: "label" } },
};
const request = (more = {}, params = {}) => ({
  action: { type, params: { amount: 50, account: "MARKED", title: "a", ...params } },
  ...more,
});
const lower = (amount) => ({ lower: { "params.amount": amount } });
const verdictOf = async (viewer, { id }) => (await loadRecord(viewer, id)).match.verdict;
const openings = async (proposal) =>
  (await eventsOf(proposal)).filter((event) => event === "content.opened").length;

test("each decision has the offer that it answered, under the type of that day", async ({
  agent,
}) => {
  const [first, second] = [
    await newPerson("first", ["reviewer"], ["finance"]),
    await newPerson("second", ["reviewer"], ["finance"]),
  ];
  await describeType(credit);
  await writeRoute({ team: "finance", approvals: 2 });
  const proposal = await agent.propose(request({ modes: ["dry_run"] }));
  await travel(1);
  await first.approve(proposal, { note: "Fine" });
  await second.narrow(proposal, { ...lower("20"), reasons: ["too_broad"] });
  await travel(3);
  await first.dryRun(await agent.get(proposal));
  await second.approve(await agent.get(proposal));
  await describeType({ ...credit, consequence: "Pay {params.amount}" });

  const { decisions, typeVersion } = await loadRecord(first, proposal.id);
  expect(typeVersion).toBe(1);
  expect(
    decisions.map(({ by, decision, cleared, took, seen }) => [
      ...[by, decision, cleared, Math.round(took.seconds / 3600), took.since],
      ...[seen.sentence, JSON.parse(seen.sheet.json).params.amount, seen.mode, seen.intact],
    ]),
  ).toEqual([
    ["first", "approve", true, 1, "proposal", "Credit 50 to MARKED", 50, "live", true],
    ["second", "narrow", true, 1, "proposal", "Credit 50 to MARKED", 50, "live", true],
    ["first", "dry_run", false, 2, "reduction", "Credit 20 to MARKED", 20, "live", true],
    ["second", "approve", false, 0, "reduction", "Credit 20 to MARKED", 20, "dry_run", true],
  ]);
  expect(decisions[0]).toMatchObject({ note: "Fine", seen: { digest: proposal.digest } });
  expect(decisions[1]).toMatchObject({
    reasons: ["too_broad"],
    seen: { changes: [{ path: "params.amount" }] },
  });
});

test("a field that has become secret is masked in what they saw and in what ran", async ({
  agent,
  reviewer,
}) => {
  await describeType(credit);
  const proposal = await agent.propose(request());
  await reviewer.approve(proposal);
  await agent.redeem(proposal);
  expect(JSON.stringify(await loadRecord(reviewer, proposal.id))).toContain("MARKED");
  await describeType({ type, fields: { "params.account": { secret: true } } });

  const record = await loadRecord(reviewer, proposal.id);
  expect(JSON.stringify(record)).not.toContain("MARKED");
  expect(record.decisions[0].seen).toMatchObject({
    sentence: "Credit 50 to (secret)",
    masked: true,
    intact: true,
  });
});

describe("the verdict", () => {
  test("follows a proposal, and refusals are counted by cause", async ({ agent, reviewer }) => {
    await describeType(credit);
    const proposal = await agent.propose(request());
    await reviewer.approve(proposal);
    for (const amount of [51, 52]) await agent.redeem(proposal, request({}, { amount }));
    expect(await verdictOf(reviewer, proposal)).toBe("not_yet");
    await agent.redeem(proposal);
    await agent.redeem(proposal);
    expect(await verdictOf(reviewer, proposal)).toBe("identical");
    await runOutOfTime(proposal);

    expect(await loadRecord(reviewer, proposal.id)).toMatchObject({
      match: { verdict: "unknown" },
      refused: [
        { code: "action_mismatch", times: 2 },
        { code: "already_redeemed", times: 1 },
      ],
    });
  });

  test("says where what ran differed, and that it did once that is erased", async ({
    agent,
    reviewer,
  }) => {
    await describeType(credit);
    const proposal = await agent.propose(request());
    await reviewer.approve(proposal);
    await agent.redeem(proposal, request({}, { title: "b" }));
    await agent.report(proposal);

    const { verdict, pairs } = (await loadRecord(reviewer, proposal.id)).match;
    expect(verdict).toBe("differed");
    expect(pairs.filter(({ differs }) => differs)).toMatchObject([
      { name: "title", approved: '"a"', executed: '"b"' },
    ]);
    await erasePart(proposal, "content");
    expect((await loadRecord(reviewer, proposal.id)).match).toEqual({ verdict, pairs: [] });
  });

  test("is that it never ran, where changed facts ended the grant", async ({ agent, reviewer }) => {
    const proposal = await agent.propose({ facts: { version: 1 } });
    await reviewer.approve(proposal);
    await agent.redeem(proposal, { facts: { version: 2 } });
    expect(await loadRecord(reviewer, proposal.id)).toMatchObject({
      match: { verdict: "never_ran", pairs: [] },
      refused: [{ code: "facts_changed" }],
    });
  });

  test("does not take a rule's dry run for the action", async ({ agent, reviewer }) => {
    await writeRule({ type, agent: agent.name, mode: "dry_run" });
    const proposal = await agent.propose(request({ modes: ["dry_run"] }));
    await agent.redeem(proposal, { mode: "dry_run" });
    await agent.report(proposal);
    expect(await loadRecord(reviewer, proposal.id)).toMatchObject({
      match: { verdict: "not_live" },
      rules: { allowedBy: { name: "routine", version: 1 } },
    });
  });

  test("does not vouch for content that was changed in the database", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose(request());
    await reviewer.approve(proposal);
    await agent.redeem(proposal);
    await sql(`WITH gone AS (DELETE FROM contents WHERE name = 'request' RETURNING *)
      INSERT INTO contents ("proposalId", hash, name, version, salt, body)
      SELECT "proposalId", 'other', name, version, salt, replace(body, 'MARKED', 'x') FROM gone`);
    expect(await loadRecord(reviewer, proposal.id)).toMatchObject({
      match: { verdict: "altered" },
      decisions: [{ seen: { intact: false } }],
    });
  });
});

test("an erased proposal keeps who did what, and its stand-in is shown nowhere", async ({
  agent,
  reviewer,
}) => {
  const admin = await newPerson("admin", ["admin"]);
  const first = await agent.propose(request());
  await reviewer.requestRevision(first, { reasons: ["tone"], note: "MARKED" });
  const second = await agent.propose(request({ revises: first.id }, { account: "b" }));
  await erasePart(first, "content", admin);

  const erasures = { whole: true, moments: [{ erased: "content", code: "request", by: "admin" }] };
  const record = await loadRecord(reviewer, first.id);
  expect(JSON.stringify(record)).not.toMatch(/MARKED|params/);
  expect(record).toMatchObject({
    ...{ erasures, packet: undefined, chain: [{ id: first.id }, { id: second.id }] },
    decisions: [{ by: "reviewer", reasons: ["tone"], note: undefined, seen: undefined }],
  });
  expect(await explain(reviewer, first)).toEqual({ erasures: record.erasures });
  expect((await loadPacket(reviewer, second.id)).revision).toMatchObject({ erasures, changes: [] });
  const { contents } = await verifyReceipt(await exportReceipt(reviewer, first.id));
  expect(contents.checked).toBe(0);
});

test("a packet says when only its evidence has been erased", async ({ agent, reviewer }) => {
  const proposal = await agent.propose(request({ note: "Please" }));
  await reviewer.reject(proposal);
  await erasePart(proposal, "evidence");
  const { claims, erasures } = await loadPacket(reviewer, proposal.id);
  expect(claims).toEqual({});
  expect(erasures).toMatchObject({ whole: false, moments: [{ erased: "evidence" }] });
});

describe("an auditor", () => {
  test.for([
    ["packet", loadPacket],
    ["record", loadRecord],
    ["receipt", exportReceipt],
    ["why", (viewer, id) => explain(viewer, { id })],
  ])("opens a %s on record, once in a sitting", async ([, open], { agent, reviewer }) => {
    const auditor = await newPerson("auditor", ["auditor", "reviewer"]);
    const proposal = await agent.propose();
    await sql("UPDATE people SET roles = roles || '{auditor}' WHERE id = $1", reviewer.id);
    const { freshness } = await loadPacket(reviewer, proposal.id);
    await open(reviewer, proposal.id);
    expect(await openings(proposal)).toBe(0);
    await open(auditor, proposal.id);
    await open(auditor, proposal.id);
    expect(await openings(proposal)).toBe(1);
    await travel(0.25);
    await open(auditor, proposal.id);

    const packet = await loadPacket(reviewer, proposal.id);
    expect(packet.timeline.at(-1)).toMatchObject({ by: "auditor", role: "auditor", times: 2 });
    expect(packet.freshness).toEqual(freshness);
  });

  test("opens the version that a revision is compared with", async ({ agent }) => {
    const first = await agent.propose(request());
    const second = await agent.propose(request({ revises: first.id }, { amount: 1 }));
    await loadPacket(await newPerson("auditor", ["auditor"]), second.id);
    expect(await openings(first)).toBe(1);
  });

  test("sees restricted evidence as its title and the hash that a reviewer sees", async ({
    agent,
    reviewer,
  }) => {
    const auditor = await newPerson("auditor", ["auditor"]);
    const evidence = [{ title: "Ticket", text: "HIDDEN", restricted: true }];
    const one = await agent.propose(request({ evidence }));
    const other = await agent.propose(request({ evidence }, { amount: 1 }));
    const shown = async ({ id }) => (await loadRecord(auditor, id)).packet.claims.evidence[0];

    const { text, ...rest } = await revealEvidence(reviewer, { id: one.id, evidence: 0 });
    expect(text).toBe("HIDDEN");
    expect(await shown(one)).toEqual(rest);
    expect((await shown(other)).fingerprint).not.toBe(rest.fingerprint);
    expect(JSON.stringify(await loadRecord(auditor, one.id))).not.toContain("HIDDEN");
  });

  test("cannot report on an outcome through a role that does not reach it", async ({
    agent,
    reviewer,
  }) => {
    const auditor = await newPerson("auditor", ["auditor", "reviewer", "owner", "admin"]);
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    await agent.redeem(proposal);
    const incident = { id: proposal.id, severity: "minor", note: "Wrong" };
    const recovery = { id: proposal.id, recovery: "recovered" };

    await expect(reportIncident(auditor, incident)).rejects.toThrow("Only its reviewers");
    await reportIncident(reviewer, incident);
    await expect(reportRecovery(auditor, recovery)).rejects.toThrow("Only its reviewers");
    await reportRecovery(reviewer, recovery);
  });
});
