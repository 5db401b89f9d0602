import { describe, expect } from "vitest";
import { choose } from "@/lib/notifications/choice";
import { notify } from "@/lib/notifications/deliver";
import { readNews } from "@/lib/notifications/news";
import { remind } from "@/lib/notifications/reminders";
import { disablePerson, updatePerson } from "@/lib/policy/change-people";
import { audited, operator } from "@/lib/platform/audit";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { describeType, newPerson, sql, writeRoute, writeRule } from "./fixtures";
import { refundOf, test } from "./notification-fixtures";

const recipients = ({ mails }) =>
  mails
    .splice(0)
    .map(({ to }) => to.split("@")[0])
    .sort();
const finance = (...names) =>
  Promise.all(names.map((name) => newPerson(name, ["reviewer"], ["finance"])));
const tick = async () => (await catchUpOverdue(), await remind(), notify());

describe("who is told", () => {
  test("the reviewer gets the agent, type, environment, deadline and link, and no content", async ({
    agent,
    smtp,
    connect,
  }) => {
    await describeType({ type: "billing.refund", consequence: "Refund {params.amount}" });
    await connect(smtp);
    const proposal = await agent.propose({
      ...refundOf("MARK-1", { password: "MARK-2" }),
      note: "MARK-3",
    });
    await Promise.all([notify(), notify()]);
    await notify();

    expect(smtp.mails).toMatchObject([
      { to: "reviewer@example.com", subject: "support asks to run billing.refund in production" },
    ]);
    const [{ text, html }] = smtp.mails;
    expect(text).toContain(
      `Decide by ${proposal.expiresAt.slice(0, 16).replace("T", " ")} UTC.\n${proposal.url}`,
    );
    expect(html).toContain(`href="${proposal.url}"`);
    expect(text + html + JSON.stringify(await sql("SELECT * FROM deliveries"))).not.toMatch(
      /MARK|25\.00/,
    );
  });

  test("without a channel, or for a call that a rule settles, nothing is kept to send", async ({
    agent,
    receiver,
    connect,
  }) => {
    await agent.propose(refundOf(1));
    await writeRule({ agent: "support", type: "billing.refund" });
    await connect(receiver);
    await agent.report(await agent.propose({ ...refundOf(2), attempt: "attempt-2" }));
    expect(await sql("SELECT * FROM news")).toEqual([]);

    await agent.report(await agent.propose({ ...refundOf(3), attempt: "attempt-3" }), {
      status: "failed",
    });
    await notify();
    expect(receiver.calls).toMatchObject([{ type: "proposal.failed" }]);
  });

  test("a route's people are asked once, and again when the offer changes", async ({
    agent,
    smtp,
    connect,
    after,
  }) => {
    const [first, second] = await finance("first", "second", "third");
    await describeType({
      type: "billing.refund",
      fields: { "params.amount": { narrow: "lower" } },
    });
    await writeRoute({ team: "finance", approvals: 2 });
    await connect(smtp);
    const proposal = await agent.propose();
    await notify();
    expect(recipients(smtp)).toEqual(["first", "second", "third"]);

    await first.approve(proposal);
    await after(60);
    expect(recipients(smtp)).toEqual([]);

    await second.narrow(proposal, { lower: { "params.amount": "5.00" } });
    await after(60);
    expect(recipients(smtp)).toEqual(["first", "third"]);
  });

  test("whom it is rerouted to is asked again", async ({ agent, smtp, connect, after }) => {
    const [first, second] = await finance("first", "second", "third");
    await writeRoute({ team: "finance" });
    await connect(smtp);
    const proposal = await agent.propose();
    await notify();
    recipients(smtp);

    await first.reroute(proposal, { route: "large", to: [second.id] });
    await after(60);
    expect(recipients(smtp)).toEqual(["second"]);
  });

  test("a reroute asks nobody else again, and a newcomer only once", async ({
    agent,
    smtp,
    connect,
    after,
  }) => {
    const [first] = await finance("first");
    const lawyer = await newPerson("lawyer", ["reviewer"], ["legal"]);
    await writeRoute({ team: "finance" });
    await writeRoute({ name: "legal", team: "legal" });
    await connect(smtp);
    const proposal = await agent.propose();
    await notify();
    expect(recipients(smtp)).toEqual(["first", "lawyer"]);

    const [second] = await finance("second");
    await notify();
    expect(recipients(smtp)).toEqual(["admin"]);
    await first.reroute(proposal, { route: "large", to: [second.id] });
    await after(60);
    expect(recipients(smtp)).toEqual(["second"]);
    await lawyer.approve(proposal);
    await after(60);
    expect(recipients(smtp)).toEqual([]);
  });

  test("reminders go to those still awaited, and escalation to the other team", async ({
    agent,
    smtp,
    connect,
    after,
  }) => {
    const [first] = await finance("first", "second");
    await newPerson("director", ["reviewer"], ["directors"]);
    await writeRoute({
      team: "finance",
      approvals: 2,
      remindEvery: "1h",
      escalate: { after: "90m", team: "directors" },
    });
    await connect(smtp);
    const proposal = await agent.propose();
    await first.approve(proposal);
    await after(3500, tick);
    expect(recipients(smtp)).toEqual(["second"]);

    await after(200, tick);
    expect(smtp.mails[0].subject).toMatch(/^support still waits to run/);
    await after(600, tick);
    expect(recipients(smtp)).toEqual(["second"]);
    await after(1200, tick);
    expect(recipients(smtp)).toEqual(["director"]);
    await after(1800, tick);
    expect(recipients(smtp)).toEqual(["director", "second"]);
    await after(86_400, tick);
    expect(recipients(smtp)).toEqual([]);
    expect(await agent.get(proposal)).toMatchObject({ status: "expired" });
  });

  test("someone who leaves before a message goes out does not get it", async ({
    agent,
    admin,
    smtp,
    connect,
    after,
  }) => {
    const [moved, disabled] = await finance("moved", "disabled", "stays");
    await writeRoute({ team: "finance" });
    await connect(smtp);
    await agent.propose(refundOf(1));
    await notify();
    expect(recipients(smtp)).toHaveLength(3);
    await agent.propose(refundOf(2));
    await notify();

    await updatePerson(admin, { email: moved.email, teams: [] });
    await disablePerson(admin, disabled.email);
    await after(60);
    expect(recipients(smtp)).toEqual(["stays"]);
  });

  test("admins hear that nobody can decide, without the sentence", async ({
    agent,
    smtp,
    connect,
  }) => {
    await finance("first");
    await describeType({ type: "billing.refund", consequence: "Refund {params.amount}" });
    await writeRoute({ team: "finance", approvals: 2 });
    await connect(smtp, { withSentence: true });
    await agent.propose();
    await notify();

    const mailOf = (name) => smtp.mails.find(({ to }) => to.startsWith(name));
    expect(mailOf("admin").subject).toMatch(/^Nobody can decide billing.refund/);
    expect(mailOf("admin").text).not.toContain("25.00");
    expect(mailOf("first").text).toContain("“Refund 25.00”");
  });

  test("an owner hears of an unknown outcome, a contradiction, and a rule that stopped", async ({
    agent,
    smtp,
    connect,
    after,
  }) => {
    await writeRule({ agent: "support", type: "billing.refund", stopAfter: { unknown: 1 } });
    await connect(smtp);
    const proposal = await agent.propose({ attempt: "attempt-1" });
    await agent.report(proposal, { status: "unknown" });
    await notify();
    expect(smtp.mails).toEqual([]);
    await after(31);
    await after(60, tick);
    await after(60, tick);
    await agent.report(proposal, { status: "succeeded" });
    await agent.report(proposal, { status: "failed" });
    await after(60);

    expect(smtp.mails.map(({ subject }) => subject)).toEqual([
      "Nobody knows whether billing.refund in production ran for support",
      expect.stringMatching(/^The rule routine needs you: /),
      "An incident was reported on billing.refund in production, run for support",
    ]);
    expect(recipients(smtp)).toEqual(["reviewer", "reviewer", "reviewer"]);
  });

  test("a team's member who cannot review is not asked", async ({ agent, smtp, connect }) => {
    await finance("first");
    await newPerson("bookkeeper", ["auditor"], ["finance"]);
    await writeRoute({ team: "finance" });
    await connect(smtp);
    await agent.propose();
    await notify();
    expect(recipients(smtp)).toEqual(["first"]);
  });

  test("only its person hears of a passkey, whatever they chose", async ({
    reviewer,
    smtp,
    connect,
  }) => {
    await connect(smtp);
    await choose(reviewer, { muted: ["email"] });
    await audited(reviewer, (_, record) => record("passkey.added", { personId: reviewer.id }));
    await notify();
    expect(smtp.mails).toMatchObject([
      { to: reviewer.email, subject: expect.stringMatching(/^A passkey was added/) },
    ]);
  });

  test("people choose their channels, but the operator's changes are always announced", async ({
    agent,
    admin,
    reviewer,
    smtp,
    slack,
    connect,
  }) => {
    await connect(smtp);
    await connect(slack, { channel: "", direct: true });
    await choose(reviewer, { muted: ["email"] });
    await choose(admin, { muted: ["email"] });
    await agent.propose();
    await updatePerson(operator, { email: reviewer.email, roles: ["reviewer", "owner", "admin"] });
    await updatePerson(admin, { email: reviewer.email, roles: ["reviewer", "owner"] });
    await notify();

    expect(smtp.mails).toMatchObject([
      {
        to: admin.email,
        subject: "A command on the server made a change: person updated (reviewer)",
      },
    ]);
    expect(slack.messages.map(({ channel }) => channel)).toEqual([
      `U-${reviewer.email}`,
      `U-${admin.email}`,
    ]);
  });
});

test("a burst is one message now and one later, within Slack's limits", async ({
  agent,
  reviewer,
  smtp,
  slack,
  connect,
  after,
}) => {
  await connect(smtp);
  await connect(slack);
  const proposals = [];
  for (let order = 0; order < 62; order++) {
    proposals.push(await agent.propose(refundOf(order)));
    if (order % 20 === 0) await notify();
  }
  await reviewer.approve(proposals[1]);
  expect(await notify()).toBeInstanceOf(Date);
  expect([smtp.mails.length, slack.messages.length]).toEqual([1, 1]);

  await after(31);
  expect(smtp.mails[1]).toMatchObject({
    subject: "60 proposals to decide",
    text: expect.stringContaining("And 40 more"),
  });
  expect(slack.messages.map(({ text }) => text)).toEqual([
    smtp.mails[0].subject,
    smtp.mails[1].subject,
  ]);
  expect(await after(31)).toBeUndefined();
  expect([smtp.mails.length, slack.messages.length, slack.refusals]).toEqual([2, 2, []]);
});

test("a warning is not lost among a burst of requests", async ({
  agent,
  reviewer,
  smtp,
  connect,
}) => {
  await updatePerson(operator, { email: reviewer.email, roles: ["reviewer", "owner", "admin"] });
  await connect(smtp);
  for (let order = 0; order < 21; order++) await agent.propose(refundOf(order));
  await updatePerson(operator, { email: reviewer.email, roles: ["reviewer", "admin", "auditor"] });
  await notify();
  expect(smtp.mails.find(({ to }) => to === reviewer.email).text).toMatch(
    /^A command on the server made a change.*And 2 more/s,
  );
});

describe("Slack", () => {
  const words = ({ blocks }) =>
    blocks
      .flatMap((block) => block.elements ?? block.text)
      .map(({ text }) => text)
      .join("\n");

  test("a message is updated with who decided", async ({ agent, slack, connect, after }) => {
    const [first, second] = await finance("first", "second");
    await writeRoute({ team: "finance", approvals: 2 });
    await connect(slack, { direct: true });
    const proposals = [await agent.propose(refundOf(1)), await agent.propose(refundOf(2))];
    await notify();
    expect(slack.messages.map(words)).toEqual(
      Array(3).fill(expect.stringMatching(/Decide by.*Decide by/s)),
    );

    await first.approve(proposals[0]);
    await second.approve(proposals[0]);
    await after(2);
    expect(slack.messages.map(words)).toEqual(
      Array(3).fill(
        expect.stringMatching(/Approved by (first and second|second and first).*Decide by/s),
      ),
    );

    await second.reject(proposals[1]);
    await first.revoke(proposals[0]);
    await after(2);
    expect(words(slack.messages[0])).toMatch(/Revoked by first.*Rejected by second/s);
    expect([slack.messages[0].edits, slack.refusals]).toEqual([2, []]);
  });

  test("a message still says who approved once the grant has run out", async ({
    agent,
    reviewer,
    slack,
    connect,
    after,
  }) => {
    await connect(slack);
    const proposal = await agent.propose();
    await notify();
    await reviewer.approve(proposal);
    await after(7200, tick);
    expect(words(slack.messages[0])).toContain("Approved by reviewer, then expired");
  });

  test("requests go before updates, and a person is looked up once", async ({
    agent,
    reviewer,
    slack,
    connect,
    after,
  }) => {
    await connect(slack, { channel: "", direct: true });
    const proposal = await agent.propose(refundOf(1));
    await notify();
    await reviewer.approve(proposal);
    await after(60, readNews);
    await agent.propose(refundOf(2));
    await after(1);
    await after(2);
    expect(slack.requests.map(({ path }) => path)).toEqual([
      ...["/users.lookupByEmail", "/chat.postMessage", "/chat.postMessage", "/chat.update"],
    ]);
  });

  test("long sentences shorten the list, and do not have the message refused", async ({
    agent,
    slack,
    connect,
  }) => {
    await describeType({ type: "billing.refund", consequence: "Say {params.text}" });
    await connect(slack, { withSentence: true });
    for (let order = 0; order < 20; order++)
      await agent.propose(refundOf(order, { text: "&".repeat(300) }));
    await notify();
    expect(slack.messages.map(words)).toEqual([expect.stringMatching(/And \d+ more/)]);
  });

  test("a team's channel gets only what waits for that team", async ({
    agent,
    slack,
    connect,
    after,
  }) => {
    const [first] = await finance("first");
    await writeRoute({
      team: "finance",
      when: [{ field: "params.amount", op: "gt", value: "500" }],
    });
    await connect(slack, { teamId: first.teams[0] });
    await agent.propose(refundOf(1));
    const large = await agent.propose(refundOf(2, { amount: "900.00" }));
    await after(60);
    expect(slack.messages.map(words)).toEqual([expect.stringContaining(large.url)]);
    expect(slack.messages[0].blocks).toHaveLength(2);
  });

  test("a sentence is short, escaped and without secrets", async ({
    agent,
    smtp,
    slack,
    receiver,
    connect,
  }) => {
    await describeType({
      type: "billing.refund",
      consequence: "Say {params.text}",
      fields: { "params.password": { secret: true } },
    });
    for (const channel of [smtp, slack, receiver]) await connect(channel, { withSentence: true });
    const text = `<!channel> <a href="x">\u202E\r\nBcc: a@example.com ${"long ".repeat(2000)}`;
    await agent.propose({ ...refundOf(1, { text, password: "MARK" }), note: text });
    await agent.propose({
      action: { type: "db.login", params: { password: "MARK", user: "root" } },
    });
    await notify();

    const [posted] = slack.messages;
    expect(words(posted)).toContain("&lt;!channel&gt;");
    expect(posted).toMatchObject({ unfurl_links: "false", unfurl_media: "false" });
    expect(smtp.mails).toMatchObject([
      { to: "reviewer@example.com", html: expect.stringContaining("&lt;a href=") },
    ]);
    const everything = JSON.stringify([posted, smtp.mails, receiver.calls]);
    expect(everything).not.toMatch(/MARK|\u202E|(long ){70}/);
    expect(JSON.stringify(posted) + smtp.mails[0].html).not.toMatch(/<!channel|<a href="x/);
    expect(receiver.calls[0].data.sentence).toMatch(/^Say /);
  });
});
