import { runtime } from "@/lib/platform/runtime";
import { discover, type Call } from "./access-calls";
import { entitled, everyone, sessionless, table, type Caller, type Row } from "./access-table";
import { buildWorld, planted, type World } from "./access-world";
import { test as base, expect, password } from "./fixtures";

const test = base.extend<
  object,
  { calls: Map<string, Call>; world: World; credentialsOf: (caller: Caller) => Promise<object> }
>({
  calls: [async ({ service }, use) => use(await discover(service.url)), { scope: "worker" }],
  world: [async ({ service }, use) => use(await buildWorld(service.url)), { scope: "worker" }],
  credentialsOf: [
    async ({ calls, world: { people, keys } }, use) => {
      const { db } = runtime();
      const held: Record<string, { id: string; cookie: string }> = {};
      async function credentialsOf(caller: Caller) {
        if (caller in keys) return { authorization: `Bearer ${keys[caller]}` };
        if (!(caller in people)) return {};
        const { id: personId, email } = people[caller];
        // The first time, and after a row has signed them out.
        if (!held[caller] || (await db.session.count({ where: { id: held[caller].id } })) === 0) {
          const { headers } = await calls.get("signInAction")!({}, { email, password });
          const pairs = headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
          const newest = { where: { personId }, orderBy: { createdAt: "desc" } } as const;
          const { id } = await db.session.findFirstOrThrow(newest);
          held[caller] = { id, cookie: pairs.join("; ") };
          expect(held[caller].cookie).toContain("session-token=");
        }
        return { cookie: held[caller].cookie };
      }
      // The session stays, as when a sign-in races the disabling, so only the account refuses.
      await credentialsOf("disabled");
      const data = { disabledAt: new Date() };
      await db.person.update({ where: { id: people.disabled.id }, data });
      await use(credentialsOf);
    },
    { scope: "worker" },
  ],
  // No browser is needed.
  quiet: ({ service: _ }, use) => use(undefined),
});

const nameOf = ({ what }: Row) => what.split(",")[0]!;

/** Jobs may record a deadline at any time. */
const changesOnRecord = () => runtime().db.event.count({ where: { actorKind: { not: "system" } } });

/** What must not be in this caller's reply. A page that refuses still draws their inbox. */
function withheld(row: Row, caller: Caller): string[] {
  const { headline, detail, restricted } = planted;
  if (!entitled.includes(caller)) return [headline, detail, restricted];
  if (row.who.includes(caller))
    return caller === "agent" || row.shows === restricted ? [] : [restricted];
  const seesInbox = row.what.startsWith("GET") && !sessionless.includes(caller);
  return seesInbox ? [detail, restricted] : [headline, detail, restricted];
}

test("every page, endpoint and server action has a row in e2e/access-table.ts", ({ calls }) => {
  expect([...new Set(table.map(nameOf))].sort()).toEqual([...calls.keys()].sort());
});

for (const row of table) {
  const who = row.who === everyone ? "everyone" : row.who.join(", ") || "nobody";
  test(`${row.what} is for ${who}`, async ({ calls, world, credentialsOf }) => {
    const newInput = () => (typeof row.input === "function" ? row.input(world) : row.input);
    async function attempt(caller: Caller, input: unknown) {
      const credentials = await credentialsOf(caller);
      const before = await changesOnRecord();
      const { verdict, text, headers } = await calls.get(nameOf(row))!(credentials, input);
      const leaked = withheld(row, caller).filter((marker) => text.includes(marker));
      expect.soft(leaked, `content that reached ${caller}`).toEqual([]);
      if (headers.get("content-type")?.startsWith("text/html") && verdict === "granted") {
        expect(row.shows, "a page's row must say what it is .showing()").toBeDefined();
      }
      const shown = row.shows !== undefined && text.includes(row.shows);
      return { verdict, shown, changes: (await changesOnRecord()) - before };
    }

    const input = await newInput();
    for (const caller of everyone.filter((one) => !row.who.includes(one))) {
      const mayGetList = row.lists && !["signedOut", "disabled", "revokedKey"].includes(caller);
      const verdict = mayGetList ? expect.stringMatching(/^(refused|granted)$/) : "refused";
      expect
        .soft(await attempt(caller, input), caller)
        .toEqual({ verdict, shown: false, changes: 0 });
    }
    // The first gets in with the very input that the others were refused with.
    for (const [index, caller] of row.who.entries()) {
      expect
        .soft(await attempt(caller, index === 0 ? input : await newInput()), caller)
        .toMatchObject({ verdict: "granted", shown: row.shows !== undefined });
    }
  });
}
