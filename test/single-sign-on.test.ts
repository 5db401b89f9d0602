import { expect } from "vitest";
import { changePassword } from "@/lib/people/account";
import { followLink, passwordLink } from "@/lib/people/links";
import { addPerson, disablePerson, updatePerson } from "@/lib/people/manage-people";
import { namesOf } from "@/lib/people/names";
import { switchPasswordsOff, switchPasswordsOn } from "@/lib/people/password-switch";
import { freshSignInOf, signInWithPassword, viewerOfSession } from "@/lib/people/sessions";
import { unlinkIdentity } from "@/lib/people/sign-on/identities";
import {
  providerWithSecret,
  redirectUrl,
  removeProvider,
  saveProvider,
} from "@/lib/people/sign-on/provider";
import { databaseTime, operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { setRouteEnabled } from "@/lib/policy/route-draft";
import { signInWithProvider } from "@/lib/policy/sign-on";
import { loadRoutebook } from "@/lib/rules/routebook";
import { test as base, eventsOf, newPerson, sql, writeRoute } from "./fixtures";
import { startProvider } from "./identity-provider";
import { refundOf } from "./rule-fixtures";

const [email, password] = ["one@example.com", "correct horse battery"];
const mappings = [
  { group: "approvers", roles: ["reviewer"], teams: ["finance"] },
  { group: "admins", roles: ["admin"], teams: [] },
  { group: "staff", roles: [], teams: ["staff"] },
];

const test = base.extend({
  settings: async ({ gate: _ }, use) => {
    const provider = await startProvider(redirectUrl());
    await saveProvider(operator, { ...provider.settings, mappings });
    await use({ ...provider.settings, mappings });
    provider.stop();
  },
  signOn: ({ settings: { issuer } }, use) =>
    use((said = {}, visit = {}) =>
      signInWithProvider({ issuer, subject: "one", email, groups: [], ...said }, visit),
    ),
});

const recorded = async (type: string) =>
  (await sql("SELECT data FROM events WHERE type = $1 ORDER BY id", type)).map(({ data }) => data);

async function accessBy(token: string) {
  const { roles, teams } = (await viewerOfSession(token))!;
  return [...roles, ...[...(await namesOf(teams)).values()].sort()];
}

test("a new account needs a verified email and a group that gives a role", async ({ signOn }) => {
  await expect(signOn({ groups: ["staff", "unknown"] })).rejects.toThrow("None of your groups");
  await expect(signOn({ groups: ["approvers"], email: undefined })).rejects.toThrow("verified");
  expect(await sql("SELECT FROM people")).toHaveLength(0);
  expect(await accessBy(await signOn({ groups: ["approvers"] }))).toEqual(["reviewer", "finance"]);
  expect(await recorded("person.identity_linked")).toHaveLength(1);
});

test("first sign-ins that race make one account", async ({ signOn }) => {
  await Promise.all([1, 2, 3].map(() => signOn({ groups: ["approvers"] })));
  expect(await recorded("person.added")).toHaveLength(1);
});

test("a recycled email takes no account until the operator unlinks it", async ({ signOn }) => {
  await newPerson("one", ["owner"]);
  const first = await signOn();
  await expect(signOn({ subject: "two" })).rejects.toThrow("another identity");
  await unlinkIdentity(operator, email);
  expect(await viewerOfSession(first)).toBeUndefined();
  expect(await accessBy(await signOn({ subject: "two" }))).toEqual(["owner"]);
});

const actingFor = (onBehalfOf: string) => ({ action: { ...refundOf("900").action, onBehalfOf } });

test("a new verified email is followed, and the old one is free for someone else", async ({
  signOn,
  agent,
}) => {
  const one = await newPerson("one", ["reviewer", "admin"]);
  const groups = ["approvers"];
  await writeRoute({ name: "own", actedFor: true });
  await writeRoute({ name: "named", person: email, environment: "staging" });
  await signOn({ groups });
  expect(await viewerOfSession(await signOn({ groups, email: undefined }))).toMatchObject({
    email,
  });
  const moved = await viewerOfSession(await signOn({ groups, email: "new@example.com" }));
  expect(moved).toMatchObject({ id: one.id, email: "new@example.com" });
  await expect(one.approve(await agent.propose(actingFor(email)))).rejects.toThrow("not yours");
  const proposal = await agent.propose(actingFor("new@example.com"));
  await one.approve(proposal);
  expect((await agent.get(proposal)).status).toBe("approved");

  expect((await viewerOfSession(await signOn({ groups, subject: "two" })))!.id).not.toBe(one.id);
  await setRouteEnabled(moved!, { name: "named", enabled: false });
  expect((await loadRoutebook()).routes[0]).toMatchObject({
    toId: one.id,
    person: "new@example.com",
  });
});

test("four eyes knows a person by every email, even one that another account has", async ({
  signOn,
  agent,
}) => {
  const one = await newPerson("one", ["reviewer"], ["finance"]);
  const { email: taken } = await newPerson("taken", ["auditor"]);
  await writeRoute({ team: "finance", fourEyes: true });
  const groups = ["approvers"];
  for (const said of [email, "new@example.com", taken, taken])
    await signOn({ groups, email: said });
  expect(await recorded("person.email_followed")).toMatchObject([
    { taken: false },
    { taken: true },
  ]);
  for (const named of [email, "new@example.com", taken]) {
    await expect(one.approve(await agent.propose(actingFor(named)))).rejects.toThrow("four eyes");
  }
  const proposal = await agent.propose(actingFor("customer@example.com"));
  await one.approve(proposal);
  expect((await agent.get(proposal)).status).toBe("approved");
});

test("signing in again takes no other identity, whether it is new here or known", async ({
  signOn,
}) => {
  const present = await newPerson("one", ["admin"]);
  const authTime = new Date();
  await expect(signOn({ authTime, email: "work@example.com" }, { present })).rejects.toThrow(
    "someone else",
  );
  const other = { authTime, subject: "two", email: "two@example.com", groups: ["approvers"] };
  await signOn(other);
  await expect(signOn(other, { present })).rejects.toThrow("someone else");
  expect(await accessBy(await signOn({ authTime }, { present }))).toEqual(["admin"]);
});

test("the same subject at another issuer is someone else", async ({ signOn, settings }) => {
  const first = await signOn({ groups: ["approvers"] });
  const other = await startProvider(redirectUrl());
  const moved = { ...settings, issuer: other.settings.issuer };
  await expect(saveProvider(operator, { ...moved, clientSecret: "" })).rejects.toThrow("Type the");
  await saveProvider(operator, moved);
  other.stop();
  expect(await viewerOfSession(first)).toBeUndefined();
  await expect(signOn()).rejects.toThrow("did not finish");
  await expect(signOn({ issuer: moved.issuer, email: undefined })).rejects.toThrow("verified");
});

test("a disabled person stays out", async ({ signOn }) => {
  await signOn({ groups: ["approvers"] });
  await disablePerson(operator, email);
  await expect(signOn({ groups: ["approvers"] })).rejects.toThrow("disabled");
});

test("mapped roles and teams follow the groups, and only a change is recorded", async ({
  signOn,
}) => {
  await newPerson("one", ["reviewer", "owner"], ["finance", "legal"]);
  await signOn({ groups: ["approvers"] });
  expect(await recorded("person.groups_followed")).toEqual([]);
  expect(await accessBy(await signOn({ groups: ["staff"] }))).toEqual(["owner", "legal", "staff"]);
  expect(await recorded("person.groups_followed")).toMatchObject([
    { before: { roles: ["reviewer", "owner"] }, after: { roles: ["owner"] } },
  ]);
});

test("losing the last role refuses the sign-in, ends sessions and voids a grant", async ({
  signOn,
  reviewer,
  agent,
}) => {
  await updatePerson(operator, { email: reviewer.email, roles: ["reviewer"] });
  const token = await signOn({ email: reviewer.email, groups: ["approvers"] });
  const proposal = await agent.propose();
  await reviewer.approve(proposal);
  const before = await eventsOf(proposal);
  await expect(signOn()).rejects.toThrow("None of your groups");
  expect(await eventsOf(proposal)).toHaveLength(before.length + 1);
  expect(await viewerOfSession(token)).toBeUndefined();
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
});

test("the last admin keeps that role", async ({ signOn }) => {
  await newPerson("one", ["owner", "admin"]);
  expect(await accessBy(await signOn())).toEqual(["owner", "admin"]);
  await newPerson("two", ["admin"]);
  expect(await accessBy(await signOn())).toEqual(["owner"]);
});

test("a sign-in is fresh only on the provider's word, and never from the future", async ({
  signOn,
}) => {
  const present = await newPerson("one", ["owner"]);
  const inHours = (hours) => ({ authTime: new Date(Date.now() + hours * 3_600_000) });
  for (const said of [{}, inHours(-1), inHours(1)]) {
    expect(await freshSignInOf(await signOn(said))).toBeUndefined();
    await expect(signOn(said, { present })).rejects.toThrow("just now");
  }
  const provedAt = await freshSignInOf(await signOn(inHours(0.01), { present }));
  expect(Number(provedAt)).toBeLessThanOrEqual(Number(await databaseTime()));
});

test("with passwords off, nothing takes or sets one", async ({ signOn, settings }) => {
  await addPerson(operator, { email, roles: ["admin"], password });
  const [byPassword, byProvider] = [await signInWithPassword(email, password), await signOn()];
  const admin = (await viewerOfSession(byProvider))!;
  const token = new URL(await passwordLink(operator, email)).searchParams.get("token")!;
  await expect(switchPasswordsOff(admin, byPassword)).rejects.toThrow("through the provider first");
  await switchPasswordsOff(admin, byProvider);

  expect(await viewerOfSession(byPassword)).toBeUndefined();
  for (const attempt of [
    () => signInWithPassword(email, password),
    () => passwordLink(operator, email),
    () => followLink({ token, email, password, name: "one" }),
    () => changePassword(admin, byProvider, { present: password, password }),
    () => updatePerson(operator, { email, password }),
    () => addPerson(operator, { email: "two@example.com", roles: ["owner"], password }),
  ]) {
    await expect(attempt()).rejects.toThrow("Passwords are switched off");
  }
  await expect(removeProvider(admin)).rejects.toThrow("only way in");
  await expect(saveProvider(admin, { ...settings, clientId: "new" })).rejects.toThrow("only way");
  await saveProvider(admin, { ...settings, clientSecret: "rotated" });

  await switchPasswordsOn(operator);
  expect(await accessBy(await signInWithPassword(email, password))).toEqual(["admin"]);
  await removeProvider(admin);
  for (const type of ["passwords.switched_off", "passwords.switched_on", "sign_on.removed"]) {
    expect(await recorded(type)).toHaveLength(1);
  }
});

test("the secret is kept sealed, and stays when none is typed", async ({ settings }) => {
  await saveProvider(operator, { ...settings, clientSecret: "", label: "Work account" });
  expect(await providerWithSecret()).toEqual({ ...settings, label: "Work account" });
  const stored = [await sql("SELECT * FROM sign_on"), await recorded("sign_on.saved")];
  expect(stored[1]).toMatchObject([{ secretSet: true }, { secretSet: false }]);
  expect(JSON.stringify(stored)).not.toContain(settings.clientSecret);
});

test("saving is for admins, and names what is wrong", async ({ settings, reviewer }) => {
  await expect(saveProvider(reviewer, settings)).rejects.toThrow("admin role");
  const other = await startProvider(redirectUrl());
  const { allowPrivate } = runtime().config;
  runtime().config.allowPrivate = [];
  await expect(saveProvider(operator, other.settings)).rejects.toThrow("COUNTERSIGN_ALLOW_PRIVATE");
  runtime().config.allowPrivate = allowPrivate;
  const issuer = other.settings.issuer.replace("127.0.0.1", "localhost");
  await expect(saveProvider(operator, { ...settings, issuer })).rejects.toThrow("another issuer");
  other.stop();
  await expect(saveProvider(operator, other.settings)).rejects.toThrow("No answer from");
});
