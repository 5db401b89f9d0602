import { expect } from "vitest";
import { listHistory } from "@/lib/history/list-history";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { describeType, eventsOf, newAgent, newPerson, test } from "@/test/fixtures";
import { loadPacket } from "./packet";
import { revealSecret } from "./reveal";

const type = "login.set";
const secretFields = { "params.login.token": { secret: true }, "params.keys.0": { secret: true } };
const request = (token) => ({
  action: { type, params: { login: { user: "u", token }, keys: [token] } },
  facts: { login: { user: "v", token: "HIDDEN-old" } },
});

test("a secret is nowhere in a packet, its edit or its revision, and opens only for a reviewer", async ({
  agent,
  reviewer,
}) => {
  await describeType({ type, fields: secretFields });
  const first = await agent.propose(request("HIDDEN-1"));
  await reviewer.edit(first, { edits: [{ steps: ["login", "user"], text: "w" }] });
  const second = await agent.propose({ ...request("HIDDEN-2"), revises: first.id });
  const [edited, revised] = [
    await loadPacket(reviewer, first.id),
    await loadPacket(reviewer, second.id),
  ];

  expect(JSON.stringify([edited, revised])).not.toContain("HIDDEN");
  expect(revised.revision).toMatchObject({
    asEdited: false,
    changes: [{ path: "params.login", comparison: undefined }, { path: "params.keys" }],
  });
  const part = { id: second.id, field: "params.login.token" };
  await expect(revealSecret(await newPerson("auditor", ["auditor"]), part)).rejects.toThrow(
    "Only this proposal's reviewers",
  );
  await expect(revealSecret(reviewer, { ...part, field: "params.login" })).rejects.toThrow(
    "nothing there",
  );
  expect(await eventsOf(second)).not.toContain("content.opened");
  expect(await revealSecret(reviewer, part)).toBe('"HIDDEN-2"');
  expect(await eventsOf(second)).toContain("content.opened");
});

test("a field that becomes secret later is secret in earlier packets too", async ({
  agent,
  reviewer,
}) => {
  const { id } = await agent.propose(request("HIDDEN-1"));
  expect(JSON.stringify(await loadPacket(reviewer, id))).toContain("HIDDEN-1");
  await describeType({ type, fields: secretFields });
  expect(JSON.stringify(await loadPacket(reviewer, id))).not.toContain("HIDDEN");
});

test("a revision is compared with the version that was reviewed, facts included", async ({
  agent,
  reviewer,
}) => {
  const propose = (n, version, revises?) =>
    agent.propose({
      action: { type, params: { n, same: 1 } },
      facts: { version },
      revises: revises?.id,
    });
  const reviewed = await propose(1, 7);
  await reviewer.requestRevision(reviewed, { note: "Fewer." });
  const latest = await propose(3, 8, await propose(2, 7, reviewed));

  expect((await loadPacket(reviewer, latest.id)).revision).toMatchObject({
    reviewer: "reviewer",
    note: "Fewer.",
    changes: [
      { path: "params.n", comparison: { before: "1", after: "3" } },
      { path: "facts.version", comparison: { before: "7", after: "8" } },
    ],
  });
});

test("the inbox is soonest first, searches text as text, and lets no flood bury others", async ({
  agent,
  reviewer,
}) => {
  const noisy = await newAgent("noisy", reviewer.email);
  const on = (id, environment = "production") => ({
    type,
    environment,
    target: { type: "user", id },
    params: {},
  });
  await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      noisy.propose({ action: on(`n${n}`), expiresInSeconds: 600 }),
    ),
  );
  const [late, soon] = [
    await agent.propose({ action: on("100%") }),
    await agent.propose({ action: on("a_b", "staging"), expiresInSeconds: 60 }),
  ];
  const list = (query, person = reviewer) => loadInbox(person, inboxFilter.parse(query));
  const ids = async (query) => (await list(query)).rows.map(({ id }) => id);

  const inbox = await list({ limit: "5" });
  expect(inbox.rows.map((row) => row.agent)).toEqual([
    "support",
    ...Array(5).fill("noisy"),
    "support",
  ]);
  expect(inbox).toMatchObject({
    floods: [{ agent: "noisy", count: 12 }],
    nextLimit: 10,
    counts: { waiting: 14 },
  });
  expect([await ids({ q: "%" }), await ids({ q: "_ SUPPORT" }), await ids({ q: "\0'\\" })]).toEqual(
    [[late.id], [soon.id], []],
  );
  expect(await ids({ agent: "support", environment: "production", view: "nonsense" })).toEqual([
    late.id,
  ]);
  const stranger = await newPerson("stranger", ["reviewer", "owner"]);
  for (const view of ["waiting", "decided"])
    expect(await list({ view }, stranger)).toMatchObject({ rows: [], choices: { agent: [] } });
});

test("another team's proposal gives a warning, but neither its content nor a place in the history", async ({
  agent,
  reviewer,
}) => {
  const outsider = await newPerson("outsider", ["reviewer", "owner"]);
  await outsider.reject(await (await newAgent("theirs", outsider.email)).propose());
  const { id } = await agent.propose();
  const auditor = await newPerson("auditor", ["auditor"]);

  expect((await loadPacket(reviewer, id)).precedents.rejected).toEqual({ at: expect.any(String) });
  expect((await loadPacket(auditor, id)).precedents.rejected?.row?.agent).toBe("theirs");
  expect((await listHistory(reviewer)).rows).toMatchObject([{ id }]);
  expect((await listHistory(auditor)).rows).toHaveLength(2);
});
