import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { isSignedBy, readCheckpoint } from "@/lib/history/checkpoint";
import { exportLog } from "@/lib/history/export-log";
import { replaceLogKey } from "@/lib/history/head";
import { proofStatus } from "@/lib/history/proof-status";
import { receiptOf } from "@/lib/history/receipt";
import { sealEvents } from "@/lib/history/seal";
import { verifyDatabase } from "@/lib/history/verify-database";
import { verifyFile } from "@/lib/history/verify-file";
import { sendCheckpoints } from "@/lib/notifications/checkpoints";
import { updatePerson } from "@/lib/people/manage-people";
import { addPasskey, beginPasskey } from "@/lib/people/passkeys";
import { signInWithPassword } from "@/lib/people/sessions";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { decideWithProof, steppedInput } from "@/lib/proposals/step-up";
import { newAuthenticator } from "./authenticator";
import { erasePart } from "./erase-part";
import { describeType, newPerson, sql, writeRoute } from "./fixtures";
import { countersign, scratchFolder } from "./launcher-process";
import { refundOf, test as base } from "./notification-fixtures";

const filler = `INSERT INTO events (type, "actorKind", data)
  SELECT 'filler', 'system', jsonb_build_object('n', n) FROM generate_series(1, $1) n`;
const latest = async () => readCheckpoint((await sealEvents()).checkpoint);
/** As whoever owns the database can. */
const tamper = (text) =>
  sql(`BEGIN; SET LOCAL session_replication_role = replica; ${text}; COMMIT`);

async function exported(withContent = false) {
  const lines = [];
  for await (const line of exportLog(operator, withContent)) lines.push(line);
  return lines;
}

const test = base.extend({
  verify: async ({ gate: _ }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "countersign-audit-"));
    await use(async (given, trusted) => {
      const text = Array.isArray(given) ? given.join("") : JSON.stringify(given, null, 2);
      await writeFile(join(folder, "file"), text);
      return verifyFile(join(folder, "file"), trusted);
    });
    await rm(folder, { recursive: true });
  },
  /** A refund that ran, in a sealed log. */
  done: async ({ agent, reviewer }, use) => {
    const proposal = await agent.propose({
      note: "x".repeat(9000),
      run: { id: "r", state: "MINE" },
    });
    await reviewer.approve(proposal, { note: "Seen" });
    await agent.report((await agent.redeem(proposal)).body);
    await sql(filler, 10);
    await sealEvents();
    await use(proposal);
  },
});

test("a checkpoint is a signed note, which no other key or text passes for", async ({
  done: _,
}) => {
  const { checkpoint, publicKey } = await sealEvents();
  const signed = (note) => isSignedBy(readCheckpoint(note), publicKey);
  expect(signed(checkpoint)).toBe(true);
  expect(signed(checkpoint.replaceAll("\n", "\r\n").trim())).toBe(true);
  expect(signed(checkpoint.replace(/\n\d+\n/, "\n3\n"))).toBe(false);
  expect(isSignedBy(readCheckpoint(checkpoint), await replaceLogKey(operator))).toBe(false);
});

test("an export verifies, with content or without, and records itself", async ({
  done: _,
  verify,
}) => {
  const earlier = await latest();
  await sql(filler, 2100);
  const [bare, full] = [await exported(), await exported(true)];
  const { key } = JSON.parse(bare[0]);

  expect(await verify(bare, { key, earlier })).toMatchObject({
    entries: earlier.size + 2101,
    contents: { checked: 0 },
  });
  expect(JSON.parse(bare.at(-1)).event.type).toBe("log.exported");
  expect((await verify(full)).contents.absent).toBe(1);
  expect(full.join()).not.toContain("MINE");
  await expect(verify(full.map((line) => line.replace("25.00", "95.00")))).rejects.toThrow(
    "content that does not match",
  );
  await expect(verify(bare, { key: await replaceLogKey(operator) })).rejects.toThrow("another key");
});

test("the first bad entry of a file is named, wherever it is", async ({ done: _, verify }) => {
  const [header, ...lines] = await exported();
  const renumbered = (some) => some.map((line, at) => line.replace(/\d+/, at));
  for (const [at, line] of lines.entries()) {
    const swapped = lines.toSpliced(at, 2, lines[at + 1], line);
    for (const changed of [
      lines.with(at, line.replace('"at":"2', '"at":"1')),
      lines.with(at, line.replace('"type":', '"type":"decoy","type":')),
      lines.toSpliced(at, 1),
      renumbered(lines.toSpliced(at, 1)),
      lines.slice(0, at),
      [...lines.slice(0, at), line.slice(0, 40)],
      ...(lines[at + 1] ? [swapped, renumbered(swapped)] : []),
    ])
      await expect(verify([header, ...changed])).rejects.toThrow(new RegExp(`^Entry ${at} `));
  }
  await expect(verify([header, ...lines, lines[0]])).rejects.toThrow("was added");
  await expect(verify(lines)).rejects.toThrow("neither");
});

const at = (position) => `(SELECT "eventId" FROM leaves WHERE position = ${position})`;

test.for([
  [`UPDATE events SET "actorKind" = 'agent' WHERE id = ${at(9)}`, /^Entry 9 .* changed/],
  [`DELETE FROM events WHERE id = ${at(9)}`, /^Entry 9 has been removed/],
  [`DELETE FROM events WHERE id >= ${at(9)}`, /^Entry 9 is missing/],
  [`DELETE FROM events WHERE id >= ${at(9)}; DELETE FROM leaves WHERE position >= 9`, /^Entry 9 /],
  [
    `UPDATE leaves SET "eventId" = -"eventId" WHERE position IN (9, 10);
    UPDATE leaves SET "eventId" = -"eventId" + 19 - 2 * position WHERE position IN (9, 10)`,
    /^Entry 9 /,
  ],
  [
    `INSERT INTO events (id, type, "actorKind", data) VALUES (0, 'x', 'system', '{}')`,
    /slipped in/,
  ],
  ["UPDATE decisions SET kind = 'reject'", /decision records/],
  ["DELETE FROM decisions", /decision records/],
  ["UPDATE decisions SET reasons = '{tone}'", /decision records/],
  ["UPDATE proposals SET status = 'rejected'", /record of proposal/],
  ["UPDATE proposals SET incident = 'minor'", /record of proposal/],
  [`UPDATE proposals SET "createdAt" = now()`, /record of proposal/],
  ["DELETE FROM proposals", /record of proposal/],
  ["UPDATE contents SET body = replace(body, '25.00', '95.00')", /does not match/],
  ["UPDATE contents SET hash = 'x' WHERE name = 'request'", /no event vouches/],
])("the database shows: %s", async ([change, finding], { done: _, admin }) => {
  await verifyDatabase();
  expect((await proofStatus(admin)).verification.problem).toBeNull();
  await tamper(change);
  await expect(verifyDatabase()).rejects.toThrow(finding);
  expect((await proofStatus(admin)).verification.problem).toMatch(finding);
});

test("erased content leaves the log sound", async ({ done }) => {
  await erasePart(done, "content");
  expect((await verifyDatabase()).contents.checked).toBe(0);
});

test("a tree that was changed is not signed again", async ({ done: _ }) => {
  await tamper("UPDATE leaves SET hashes = sha256(hashes) || hashes");
  await sql(filler, 1);
  await expect(sealEvents()).rejects.toThrow("not the one that was last signed");
});

test("only an earlier checkpoint exposes a log that was rolled back", async ({
  done,
  reviewer,
  verify,
}) => {
  const before = await sealEvents();
  await sql(filler, 5);
  const earlier = await latest();
  await tamper(`DELETE FROM events WHERE id > ${before.settledId};
    DELETE FROM leaves WHERE "eventId" > ${before.settledId}`);
  await runtime().db.logHead.updateMany({ data: before });

  await verifyDatabase();
  await expect(verifyDatabase({ earlier })).rejects.toThrow(`Entry ${earlier.size - 5} is missing`);
  await sql(filler, 9);
  await expect(verify(await exported(), { earlier })).rejects.toThrow("rewritten");
  const receipt = await receiptOf(reviewer, done.id, earlier.size);
  await expect(verify(receipt, { earlier })).rejects.toThrow("rewritten");
});

test("another secret stops sealing until there is a new key", async ({ done: _, admin }) => {
  const earlier = await latest();
  runtime().config.secret = "another";
  await sql(filler, 1);
  await expect(verifyDatabase()).rejects.toThrow("COUNTERSIGN_SECRET has changed");
  expect(await proofStatus(admin)).toMatchObject({
    stopped: expect.stringContaining("audit new-key"),
    verification: undefined,
  });
  const key = await replaceLogKey(operator);
  expect((await verifyDatabase({ key, earlier })).entries).toBeGreaterThan(earlier.size);
});

test("a restored log goes on from its backup", async ({ done: _, gate }) => {
  const [{ config }, file] = [runtime(), join(await scratchFolder(), "backup")];
  const run = (...args) =>
    countersign(args, { DATABASE_URL: gate.databaseUrl, COUNTERSIGN_SECRET: config.secret });
  const [earlier, { publicKey: key }] = [await latest(), await sealEvents()];
  await sql(filler, 3);
  expect(await run("backup", file)).toMatchObject({ code: 0 });
  await sql(filler, 1);
  const lost = await latest();
  await gate.restart(async () => {
    await closeRuntime();
    await run("restore", file, "--overwrite").finally(() => openRuntime(config));
  });
  await sql(filler, 5);

  expect((await verifyDatabase({ key, earlier })).entries).toBe(await runtime().db.event.count());
  await expect(verifyDatabase({ earlier: lost })).rejects.toThrow("rewritten");
});

test("an event that commits after later ones is still sealed", async ({ done: _ }) => {
  const { size } = await latest();
  const slow = await runtime().pool.connect();
  await slow.query("BEGIN");
  await slow.query(filler, [1]);
  await sql(filler, 3);
  expect((await latest()).size).toBe(size + 3);
  await slow.query("COMMIT");
  slow.release();
  expect((await verifyDatabase()).entries).toBe(size + 4);
});

test("two nodes that seal among many writers skip no event", async ({ gate }) => {
  const node = spawn(process.execPath, ["--import", "tsx", "test/sealing-node.ts"], {
    env: { ...process.env, DATABASE_URL: gate.databaseUrl, SECRET: runtime().config.secret },
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(node.stdout, "data");
  let writing = true;
  const sealing = (async () => {
    while (writing) await sealEvents();
  })();
  const write = async (writer) => {
    for (let round = 0; round < 40; round++) {
      await sql(`BEGIN; ${filler.replace("$1", "5")};
        SELECT pg_sleep(${round % 13 === writer ? 0.2 : writer / 500});
        ${round % 10 === 9 ? "ROLLBACK" : "COMMIT"}`);
    }
  };
  await Promise.all([0, 1, 2, 3, 4].map(write));
  writing = false;
  node.stdin.end();
  expect((await Promise.all([once(node, "exit"), sealing]))[0][0]).toBe(0);
  expect((await verifyDatabase()).entries).toBe(5 * 36 * 5);
});

test("checkpoints go out hourly and daily, as the log grows", async ({
  reviewer: _,
  connect,
  smtp,
  receiver,
  after,
}) => {
  await newPerson("auditor", ["auditor"]);
  await connect(smtp);
  await connect(receiver);
  async function sentAfter(seconds, grows) {
    if (grows) await sql(filler, 1);
    await sealEvents();
    await after(seconds, sendCheckpoints);
    await after(0);
    return [receiver.calls.length, smtp.mails.length];
  }
  const toMidnight = 86_400 - ((Date.now() / 1000) % 86_400);
  expect(await sentAfter(toMidnight + 60, true)).toEqual([1, 2]);
  const { checkpoint, publicKey: key } = await sealEvents();
  expect(receiver.calls[0]).toMatchObject({ type: "log.checkpoint", data: { checkpoint, key } });
  expect(smtp.mails.map(({ to }) => to).sort()).toEqual([
    "admin@example.com",
    "auditor@example.com",
  ]);
  for (const part of ["text", "html"]) expect(smtp.mails[0][part]).toContain(checkpoint);

  expect(await sentAfter(60, true)).toEqual([1, 2]);
  expect(await sentAfter(3600, false)).toEqual([2, 2]);
  expect(await sentAfter(86_400, false)).toEqual([2, 4]);
  expect(await sentAfter(86_400, false)).toEqual([2, 4]);
});

test("a receipt verifies, and is for those who may read the proposal", async ({
  done,
  reviewer,
  admin,
  verify,
}) => {
  const earlier = await latest();
  await sql(filler, 7);
  const receipt = await receiptOf(reviewer, done.id, earlier.size);
  const text = JSON.stringify(receipt);

  expect(await verify(receipt, { earlier })).toMatchObject({ proposalId: done.id, entries: 4 });
  expect(text).toContain("25.00");
  expect(text).not.toContain("MINE");
  await expect(verify([text.replace("25.00", "95.00")])).rejects.toThrow("does not match");
  await expect(verify([text.replace('"approve"', '"reject"')])).rejects.toThrow("changed");
  await expect(verify({ ...receipt, since: undefined }, { earlier })).rejects.toThrow("?since=");
  await expect(receiptOf(admin, done.id)).rejects.toMatchObject({ code: "not_found" });
});

test("a receipt holds secrets and restricted evidence only as hashes", async ({
  agent,
  reviewer,
  verify,
}) => {
  const evidence = [{ title: "Card", text: "RESTRICTED", restricted: true }];
  const proposal = await agent.propose({ ...refundOf(1, { token: "HUSH" }), evidence });
  await reviewer.approve(proposal);
  await agent.report((await agent.redeem(proposal)).body, { status: "succeeded", result: "HUSH" });
  const text = async () => JSON.stringify(await receiptOf(reviewer, proposal.id));
  expect(await text()).toContain("HUSH");

  await describeType({ type: "billing.refund", fields: { "params.token": { secret: true } } });
  expect(await text()).not.toMatch(/HUSH|RESTRICTED/);
  expect((await verify([await text()])).entries).toBe(4);
});

test("a receipt shows whose passkey signed a decision", async ({ agent, verify }) => {
  runtime().config.url = "http://localhost";
  const [person, password] = [
    await newPerson("holder", ["reviewer"], ["finance"]),
    "correct horse battery",
  ];
  await updatePerson(operator, { email: person.email, password });
  const [token, key] = [await signInWithPassword(person.email, password), newAuthenticator()];
  await addPasskey(person, {
    name: "Laptop",
    ...key.create(await beginPasskey(person, token, {})),
  });
  await writeRoute({ team: "finance", stepUp: true });
  const { id, digest } = await agent.propose();
  const send = (more) =>
    decideWithProof(person, token, parse(steppedInput, { id, digest, kind: "approve", ...more }));
  await send({ passkey: key.sign(await send()) });

  const receipt = await receiptOf(person, id);
  expect((await verify(receipt)).passkeys).toBe(1);
  await expect(verify({ ...receipt, entries: receipt.entries.slice(1) })).rejects.toThrow(
    "no earlier entry gives",
  );
});
