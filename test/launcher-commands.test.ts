import { beforeEach, expect, test } from "vitest";
import { createTestDatabase, query } from "./database";
import { countersign } from "./launcher-process";

let databaseUrl: string;

beforeEach(async () => {
  const database = await createTestDatabase();
  databaseUrl = database.url;
  return database.drop;
});

function run(line: string, input = "") {
  const settings = {
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_SECRET: "s".repeat(32),
    COUNTERSIGN_URL: "https://approvals.example.com",
  };
  return countersign(line.split(" "), settings, { input });
}

async function rowsOf(line: string): Promise<string[][]> {
  const [, ...rows] = (await run(line)).stdout.trimEnd().split("\n");
  return rows.map((row) => row.split(/ {2,}/));
}

const onlyALink = /^https:\/\/approvals\.example\.com\/\S+\n$/;

test("a person is added, changed and disabled", async () => {
  const added = await run(
    "user add owner@example.com --name Owner --role reviewer,owner --team ops",
  );
  expect(added.stdout).toMatch(onlyALink);
  expect(await rowsOf("user list")).toEqual([
    ["owner@example.com", "Owner", "reviewer,owner", "ops", "active"],
  ]);

  expect((await run("user link owner@example.com")).stdout).toMatch(onlyALink);
  await run("user update owner@example.com --role auditor --no-team");
  await run("user disable owner@example.com");
  expect(await rowsOf("user list")).toEqual([
    ["owner@example.com", "Owner", "auditor", "-", "disabled"],
  ]);
});

test("removing the last admin is said plainly, and can be undone", async () => {
  for (const name of ["one", "other"]) await run(`user add ${name}@example.com --role admin`);
  await run("agent add support --owner one@example.com");

  const { stderr } = await run("user disable one@example.com");
  expect(stderr).toContain("The agent support needs a new owner");
  expect(stderr).not.toContain("last admin");
  expect((await run("user disable other@example.com")).stderr).toContain("the last admin");
  await run("user enable one@example.com");
  expect((await rowsOf("user list")).map((row) => row.at(-1))).toEqual(["active", "disabled"]);
});

test("keys are scoped, replaced with an overlap and revoked", async () => {
  await run("user add owner@example.com --role owner");
  await run("agent add support --owner owner@example.com --scope propose");
  await run("agent add-key support --scope execute");
  const [[proposer], [executor]] = await rowsOf("agent keys support");

  await run(`agent new-key support --key ${proposer} --overlap 1h`);
  await run(`agent revoke-key support ${executor}`);
  expect(
    (await rowsOf("agent keys support")).map(([, , scope, , until]) => [scope, until]),
  ).toEqual([
    ["propose", expect.stringMatching(/Z$/)],
    ["propose", "-"],
  ]);
});

test("a password comes from one line of standard input, and then there is no link", async () => {
  const add = "user add owner@example.com --role admin --password-stdin";

  expect(await run(add, "")).toMatchObject({ code: 1 });
  expect(await run(add, "a long first line\nand another\n")).toMatchObject({ code: 1 });
  expect(await run(add, "correct horse battery\n")).toMatchObject({ code: 0, stdout: "" });
  expect(await query(databaseUrl, 'SELECT "passwordHash" FROM people')).toEqual([
    { passwordHash: expect.stringContaining("argon2") },
  ]);
});

test("an agent's key is all of standard output, and warnings go elsewhere", async () => {
  await run("user add owner@example.com --role owner");

  const added = await run("agent add support --owner owner@example.com");
  const replaced = await run("agent new-key support");

  expect(added.stdout).toMatch(/^\S+\n$/);
  expect(added.stderr).toContain("reviewer role");
  expect(replaced.stdout).toMatch(/^\S+\n$/);
  expect(replaced.stdout).not.toBe(added.stdout);
});

test("an agent is paused and resumed", async () => {
  await run("user add owner@example.com --role reviewer,owner --team ops");
  await run("agent add support --owner ops");

  await run("agent pause support");
  expect(await rowsOf("agent list")).toEqual([["support", "ops", "paused"]]);
  await run("agent resume support");
  expect(await rowsOf("agent list")).toEqual([["support", "ops", "active"]]);
});

test("all agents are paused, and only those are resumed", async () => {
  await run("user add owner@example.com --role reviewer,owner --team ops");
  await run("agent add support --owner ops");
  await run("agent add suspect --owner ops");
  await run("agent pause suspect");

  expect((await run("agent pause --all")).stderr).toBe("Paused support.\n");
  expect((await run("agent resume --all")).stderr).toBe(
    "Resumed support.\nsuspect was paused by name, and stays paused.\n",
  );
});

test.for([
  ["user add owner@example.com --role boss", "reviewer, owner, auditor, admin"],
  ["user add owner --role admin", "email"],
  ["user update owner@example.com", "Say what to change"],
  ["user disable owner@example.com", "Nobody has the email"],
  ["agent add support --owner owner@example.com", "neither an active person nor a team"],
  ["agent pause support", "No agent is named support"],
  ["agent pause", "either an agent's name or --all"],
  ["agent resume support --all", "either an agent's name or --all"],
])("`%s` is refused in one line", async ([line, reason]) => {
  const { code, stdout, stderr } = await run(line);

  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(reason)]);
});

test("a signing key is rotated and withdrawn", async () => {
  const [[first]] = await rowsOf("signing-key list");
  const rotated = await rowsOf("signing-key rotate");
  expect(rotated.map(([, state]) => state)).toEqual(["next", "signing"]);

  const left = await rowsOf(`signing-key withdraw ${first}`);
  expect(left.map(([, state]) => state)).toEqual(["next", "signing"]);
  expect(left.flat()).not.toContain(first);
  expect(await run(`signing-key withdraw ${first}`)).toMatchObject({ code: 1, stdout: "" });
});
