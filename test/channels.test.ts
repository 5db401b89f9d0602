import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { generate } from "selfsigned";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, vi } from "vitest";
import { alertsFor } from "@/lib/notifications/alerts";
import {
  removeChannel,
  retryChannel,
  rotateSecret,
  setChannelEnabled,
} from "@/lib/notifications/channels";
import { notify } from "@/lib/notifications/deliver";
import { listChannels, removeOldDeliveries } from "@/lib/notifications/log";
import { sendTest } from "@/lib/notifications/send-test";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { updatePerson } from "@/lib/policy/change-people";
import { startMailServer } from "./channel-stand-ins";
import { newAgent, newPerson, sql, writeRoute } from "./fixtures";
import { refundOf, test } from "./notification-fixtures";

const onlyChannel = async (admin) => (await listChannels(admin)).channels[0];

describe("webhooks", () => {
  test("each status is a signed call, with no content", async ({
    agent,
    reviewer,
    receiver,
    connect,
  }) => {
    await connect(receiver);
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    await agent.redeem(proposal);
    await agent.report(proposal);
    await notify();

    const { id, url, expiresAt } = proposal;
    const data = {
      id,
      url,
      expiresAt,
      agent: "support",
      type: "billing.refund",
      environment: "production",
    };
    expect(receiver.calls).toEqual(
      ["pending", "approved", "succeeded"].map((status) => ({
        type: `proposal.${status}`,
        timestamp: expect.any(String),
        data,
      })),
    );
  });

  test("a call that is slow holds up no other proposal's", async ({ agent, receiver, connect }) => {
    await connect(receiver);
    let answer;
    receiver.next.push(new Promise((resolve) => (answer = resolve)));
    for (const order of [1, 2]) await agent.propose(refundOf(order));
    const sending = notify();
    await vi.waitFor(() => expect(receiver.calls).toHaveLength(1), { timeout: 10_000 });
    answer([204]);
    await sending;
    expect(await sql("SELECT status FROM deliveries")).toEqual([
      { status: "sent" },
      { status: "sent" },
    ]);
  });

  test("one for an agent hears of no other", async ({
    agent,
    admin,
    reviewer,
    receiver,
    connect,
  }) => {
    const [{ id: agentId }] = (await listChannels(admin)).filters.agents;
    await connect(receiver, { agentId });
    await (await newAgent("other", reviewer.email)).propose();
    await agent.propose();
    await notify();
    expect(receiver.calls).toMatchObject([{ data: { agent: "support" } }]);
  });

  test("after a rotation the old secret signs too, for a day", async ({
    admin,
    receiver,
    connect,
    after,
  }) => {
    const id = await connect(receiver);
    const secret = await rotateSecret(admin, { id });
    await sendTest(admin, { id });
    const [{ body, headers }] = receiver.requests;
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "test" });

    await after(86_401);
    await expect(sendTest(admin, { id })).rejects.toThrow("answered 401");
    receiver.secret = secret;
    await sendTest(admin, { id });
  });
});

describe("a channel that fails", () => {
  test("is visible, holds up no other, and is retried with the same id", async ({
    agent,
    admin,
    smtp,
    receiver,
    connect,
    after,
  }) => {
    await connect(receiver);
    await connect(smtp);
    receiver.next.push([500], [503]);
    const proposal = await agent.propose();
    await notify();
    expect(smtp.mails).toHaveLength(1);
    expect(await agent.get(proposal)).toMatchObject({ status: "pending" });
    expect(await alertsFor(admin)).toMatchObject({ failingChannels: 1 });
    expect(await onlyChannel(admin)).toMatchObject({
      problem: expect.stringContaining("answered 500"),
      counts: { pending: 1 },
    });

    await after(6);
    await after(15);
    expect(receiver.requests).toHaveLength(2);
    await after(16);
    expect(receiver.calls).toHaveLength(1);
    expect(
      new Set(receiver.requests.map(({ headers, body }) => headers["webhook-id"] + body)).size,
    ).toBe(1);
    expect((await alertsFor(admin)).failingChannels).toBeUndefined();
  });

  test.for(["receiver", "slack"])(
    "is left alone for as long as Retry-After says: %s",
    async (kind, { agent, receiver, slack, connect, after }) => {
      const standIn = { receiver, slack }[kind];
      await connect(standIn);
      standIn.next.push([429, { "retry-after": "600" }]);
      await agent.propose(refundOf(1));
      await notify();
      await agent.propose(refundOf(2));
      await after(540);
      expect(standIn.requests).toHaveLength(1);
      await after(61);
      expect(await sql("SELECT DISTINCT status FROM deliveries")).toEqual([{ status: "sent" }]);
    },
  );

  test("is given up after a day, until an admin retries", async ({
    agent,
    admin,
    receiver,
    connect,
    after,
  }) => {
    const id = await connect(receiver);
    receiver.next.push(...Array(11).fill([500]));
    await agent.propose();
    for (let round = 0; round < 13; round++) await after(8 * 3600);
    expect(await onlyChannel(admin)).toMatchObject({
      counts: { failed: 1 },
      log: [{ attempts: 11 }],
    });

    await retryChannel(admin, { id });
    await notify();
    expect(receiver.calls).toHaveLength(1);
    await after(30 * 86_400, removeOldDeliveries);
    expect((await onlyChannel(admin)).log).toEqual([]);
  });

  test("one address that is refused is not the channel's failure", async ({
    agent,
    admin,
    smtp,
    slack,
    connect,
  }) => {
    for (const name of ["gone", "here"]) await newPerson(name, ["reviewer"], ["finance"]);
    await writeRoute({ team: "finance" });
    await connect(smtp);
    await connect(slack, { channel: "", direct: true });
    await agent.propose();
    await notify();
    const each = { problem: null, counts: { sent: 1, failed: 1 } };
    expect((await listChannels(admin)).channels).toMatchObject([each, each]);
  });

  test.for(["Relay not permitted", "5.7.1 Access denied \0"])(
    "a mail server that refuses every address is the channel's failure: %j",
    async (said, { agent, admin, connect }) => {
      const refusal = Object.assign(new Error(said), { responseCode: 550 });
      const smtp = await startMailServer({ onRcptTo: (_, __, done) => done(refusal) });
      onTestFinished(smtp.close);
      await connect(smtp);
      await agent.propose();
      await notify();
      expect(await onlyChannel(admin)).toMatchObject({
        problem: expect.stringContaining(said.slice(0, 12)),
        counts: { pending: 1 },
      });
    },
  );

  test("a Slack channel's failure is not hidden by direct messages that arrive", async ({
    agent,
    admin,
    slack,
    connect,
    after,
  }) => {
    const id = await connect(slack, { channel: "#typo", direct: true });
    await agent.propose();
    for (let round = 0; round < 3; round++) await after(6);
    await updatePerson(operator, { email: admin.email, roles: ["admin", "auditor"] });
    await after(1);
    await after(6);
    expect(slack.messages).toHaveLength(2);
    expect((await onlyChannel(admin)).problem).toContain("channel_not_found");

    await connect(slack, { id, channel: "", direct: true });
    await after(6);
    expect((await onlyChannel(admin)).counts).toEqual({ sent: 2, skipped: 1 });
    await sendTest(admin, { id });
    expect((await onlyChannel(admin)).problem).toBeNull();
  });

  test("an admin's retry cuts a long Retry-After short", async ({
    agent,
    admin,
    receiver,
    connect,
  }) => {
    const id = await connect(receiver);
    receiver.next.push([503, { "retry-after": "86400" }]);
    await agent.propose();
    await notify();
    await retryChannel(admin, { id });
    await notify();
    expect(receiver.calls).toHaveLength(1);
  });

  test("what waits is not sent once the channel is limited to another agent", async ({
    agent,
    admin,
    reviewer,
    receiver,
    connect,
    after,
  }) => {
    const [{ id: agentId }] = (await listChannels(admin)).filters.agents;
    // Added first, or the news of it would race the two proposals for the two refusals.
    const other = await newAgent("other", reviewer.email);
    const id = await connect(receiver);
    receiver.next.push([500], [500]);
    await other.propose();
    await agent.propose();
    await notify();
    expect(receiver.calls).toEqual([]);
    await connect(receiver, { id, agentId });
    await after(6);
    expect(receiver.calls).toMatchObject([{ data: { agent: "support" } }]);
  });

  test("a node that died while sending holds it only for its lease", async ({
    agent,
    smtp,
    connect,
    after,
  }) => {
    await connect(smtp);
    await sql(`UPDATE channels SET "busyUntil" = now() + interval '2 min'`);
    await agent.propose();
    expect(await notify()).toBeInstanceOf(Date);
    expect(smtp.mails).toEqual([]);
    await after(121);
    expect(smtp.mails).toHaveLength(1);
  });

  test("a test names the cause", async ({ admin, slack, connect }) => {
    const id = await connect(slack, { credential: "xoxb-wrong" });
    await expect(sendTest(admin, { id })).rejects.toThrow(
      "Slack answered invalid_auth. Enter the bot token again.",
    );
    await connect(slack, { id });
    await sendTest(admin, { id });
    expect(await onlyChannel(admin)).toMatchObject({
      problem: null,
      log: [{ status: "sent" }, { status: "failed" }],
    });

    slack.close();
    await expect(sendTest(admin, { id })).rejects.toThrow(
      /No answer from 127.0.0.1: it (refused|broke) the connection/,
    );
  });
});

describe("outbound addresses", () => {
  test.for(["127.0.0.1", "localhost", "0x7f.1"])(
    "%s is reached only while the operator lists it",
    async (host, { admin, smtp, receiver, connect }) => {
      const url = receiver.url.replace("127.0.0.1", host);
      const ids = [
        await connect(receiver, { url }),
        await connect(smtp, { host: new URL(url).hostname }),
      ];
      for (const id of ids) await sendTest(admin, { id });

      runtime().config.allowPrivate = ["10.0.0.0/8"];
      // A new port, since a connection that is open has been checked already.
      await sql(
        `UPDATE channels SET settings = jsonb_set(settings, '{url}', $1)`,
        JSON.stringify(`http://${host}:${smtp.settings.port}`),
      );
      await expect(connect(receiver, { url })).rejects.toThrow("COUNTERSIGN_ALLOW_PRIVATE");
      for (const id of ids)
        await expect(sendTest(admin, { id })).rejects.toThrow("COUNTERSIGN_ALLOW_PRIVATE");
      expect([receiver.requests.length, smtp.mails.length]).toEqual([1, 1]);
    },
  );

  test("a redirect is not followed", async ({ admin, receiver, connect }) => {
    const id = await connect(receiver);
    receiver.next.push([307, { location: `${receiver.url}/elsewhere` }]);
    await expect(sendTest(admin, { id })).rejects.toThrow("Redirects are not followed");
    expect(receiver.requests.map(({ path }) => path)).toEqual(["/hook"]);
  });
});

describe("credentials", () => {
  test("are stored sealed, never listed, and go to no new place unless typed again", async ({
    admin,
    slack,
    receiver,
    connect,
  }) => {
    const id = await connect(slack);
    await connect(receiver);
    const stored = JSON.stringify([
      await sql("SELECT * FROM channels"),
      await sql("SELECT data FROM events"),
      await listChannels(admin),
    ]);
    for (const secret of [slack.settings.credential, receiver.secret])
      expect(stored).not.toContain(secret);

    await expect(connect(slack, { id, credential: "", url: receiver.url })).rejects.toThrow(
      "Enter the bot token again",
    );
    await connect(slack, { id, credential: "", direct: true });
    await sendTest(admin, { id });
    expect(slack.messages).toHaveLength(2);

    runtime().config.secret = "another";
    await expect(sendTest(admin, { id })).rejects.toThrow("COUNTERSIGN_SECRET has changed");
  });

  test.for(["starttls", "tls"])(
    "an SMTP password goes only over %s to a trusted server",
    async (security, { admin, agent, connect }) => {
      const { private: key, cert } = await generate([{ name: "commonName", value: "localhost" }], {
        algorithm: "sha256",
      });
      const passwords = [];
      const onAuth = ({ username, password }, _, done) => (
        passwords.push(password),
        done(null, { user: username })
      );
      const smtp = await startMailServer({ key, cert, onAuth, secure: security === "tls" });
      const folder = await mkdtemp(join(tmpdir(), "countersign-ca-"));
      onTestFinished(() => Promise.all([smtp.close(), rm(folder, { recursive: true })]));
      const signIn = { host: "localhost", user: "gate", credential: " open sesame" };
      await expect(connect(smtp, signIn)).rejects.toThrow("only over an encrypted connection");
      const id = await connect(smtp, { ...signIn, security });
      await expect(sendTest(admin, { id })).rejects.toThrow(/self-signed/);
      expect(passwords).toEqual([]);

      // Node reads extra authorities only as it starts.
      await agent.propose();
      await writeFile(join(folder, "ca.pem"), cert);
      const script = `
      const { openRuntime, closeRuntime } = await import("./lib/platform/open-runtime.ts");
      await openRuntime(${JSON.stringify(runtime().config)});
      await (await import("./lib/notifications/deliver.ts")).notify();
      await closeRuntime();`;
      await promisify(execFile)(
        process.execPath,
        ["--import", "tsx", "--input-type=module", "-e", script],
        {
          env: { NODE_EXTRA_CA_CERTS: join(folder, "ca.pem") },
        },
      );
      expect(smtp.mails).toMatchObject([{ secure: true, user: "gate" }]);
      expect(passwords).toEqual([" open sesame"]);
    },
  );
});

test("a channel that is off sends nothing, and each change is an event", async ({
  agent,
  admin,
  smtp,
  connect,
}) => {
  const id = await connect(smtp);
  await setChannelEnabled(admin, { id, enabled: false });
  await agent.propose(refundOf(1));
  await setChannelEnabled(admin, { id, enabled: true });
  const { url } = await agent.propose(refundOf(2));
  await notify();
  expect(smtp.mails).toMatchObject([
    { subject: expect.stringMatching(/^support asks/), text: expect.stringContaining(url) },
  ]);

  await removeChannel(admin, { id });
  const events = await sql("SELECT type FROM events WHERE type LIKE 'channel.%' ORDER BY id");
  expect(events.map(({ type }) => type.slice(8))).toEqual([
    "saved",
    "disabled",
    "enabled",
    "removed",
  ]);
});
