import { expect } from "vitest";
import { verifyDecisionProof } from "@/lib/gate/proof";
import { loadPacket } from "@/lib/packet/packet";
import { updatePerson } from "@/lib/people/manage-people";
import {
  addPasskey,
  beginPasskey,
  listPasskeys,
  removeLostPasskeys,
  removePasskey,
  renamePasskey,
} from "@/lib/people/passkeys";
import { signInWithPassword } from "@/lib/people/sessions";
import { operator } from "@/lib/platform/audit";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { routeAlertsFor } from "@/lib/rules/route-alerts";
import { listRoutes } from "@/lib/policy/list-routes";
import { contentOf } from "@/lib/proposals/contents";
import { decideWithProof, steppedInput } from "@/lib/proposals/step-up";
import { newAuthenticator } from "./authenticator";
import {
  describeType,
  newPerson,
  sql,
  test as base,
  travel,
  writeRoute,
  writeRule,
} from "./fixtures";
import { is, refundOf, refundType, smallRefunds } from "./rule-fixtures";

const password = "correct horse battery";
const route = { team: "finance", stepUp: true };
const less = (amount) => ({ kind: "narrow", lower: { "params.amount": amount } });

/** A reviewer in finance who has just signed in, and has an authenticator in their pocket. */
async function member(name: string, roles = ["reviewer"]) {
  const person = await newPerson(name, roles, ["finance"]);
  await updatePerson(operator, { email: person.email, password });
  const token = await signInWithPassword(person.email, password);
  const key = newAuthenticator();
  const send = ({ id, digest }, more = {}) =>
    decideWithProof(person, token, parse(steppedInput, { id, digest, kind: "approve", ...more }));
  return {
    ...{ ...person, token, key, send },
    enrol: async () =>
      addPasskey(person, { name: "Laptop", ...key.create(await beginPasskey(person, token, {})) }),
    confirm: async (proposal, more = {}, manner = {}) =>
      send(proposal, { ...more, passkey: key.sign(await send(proposal, more), manner) }),
  };
}

const test = base.extend({
  /** Has a passkey. */
  holder: async ({ agent: _ }, use) => {
    runtime().config.url = "http://localhost";
    await describeType(refundType);
    const holder = await member("holder");
    await holder.enrol();
    await use(holder);
  },
});

const proofsOf = async (person, { id }) =>
  (await loadPacket(person, id)).timeline.flatMap(({ proof }) => proof ?? []);

test.for([{ kind: "approve" }, less("10"), { kind: "draft_only" }, { kind: "dry_run" }])(
  "$kind takes a passkey under step-up",
  async (decision, { agent, holder }) => {
    await writeRoute(route);
    const proposal = await agent.propose({ ...refundOf("900"), modes: ["live", "dry_run"] });
    const { toSign } = await holder.send(proposal, decision);
    expect(toSign).toMatchObject({ rpId: "localhost", userVerification: "required" });
    await expect(holder.approve(proposal, decision)).rejects.toThrow("takes a passkey");
    expect((await agent.get(proposal)).status).toBe("pending");

    await holder.confirm(proposal, decision);
    expect(await agent.get(proposal)).toHaveProperty("grant.action");
    expect(await proofsOf(holder, proposal)).toEqual(["passkey"]);
  },
);

test("saying no, or asking someone else, takes no step-up", async ({ agent, holder }) => {
  const other = await member("other");
  await writeRoute(route);
  const edits = [{ steps: ["amount"], text: "5" }];
  for (const [decision, status] of [
    [{ kind: "reject" }, "rejected"],
    [{ kind: "request_revision", note: "Less" }, "revision_requested"],
    [{ kind: "edit", edits }, "revision_requested"],
    [{ kind: "reroute", route: "large", to: [other.id] }, "pending"],
  ]) {
    expect(await holder.send(await agent.propose(refundOf("900")), decision)).toBe(status);
  }
  const granted = await agent.propose(refundOf("900"));
  await holder.confirm(granted);
  expect(await holder.send(granted, { kind: "revoke" })).toBe("revoked");
});

test("a route is flagged while too few of its reviewers have the passkey that it takes", async ({
  holder,
}) => {
  const [admin, other] = [await newPerson("admin", ["admin"]), await member("other")];
  const flaw = async () => (await listRoutes(admin))[0].flaw;
  await writeRoute({ ...route, approvals: 2 });
  expect(await flaw()).toContain("fewer than the 2 active reviewers with a passkey");
  await other.enrol();
  expect(await routeAlertsFor(admin)).toBeUndefined();
  await removeLostPasskeys(operator, holder.email);
  expect(await routeAlertsFor(admin)).toMatchObject({ unsatisfiable: 1 });
  await writeRoute({ ...route, approvals: 2, allowFreshSignIn: true });
  expect(await flaw()).toBeUndefined();
});

test("a narrowing into a step-up route takes a passkey", async ({ agent, holder }) => {
  await writeRoute({ name: "all", team: "finance" });
  await writeRoute({ ...route, when: [is("params.amount", "lt", "100")] });
  expect(await holder.send(await agent.propose(refundOf("900")), less("500"))).toBe("narrowed");
  const proposal = await agent.propose(refundOf("900"));
  expect(await holder.send(proposal, less("50"))).toHaveProperty("toSign");
  expect(await holder.confirm(proposal, less("50"))).toBe("pending");
});

test("no rule gets round step-up, whatever another route allows", async ({ agent, holder: _ }) => {
  await writeRule(smallRefunds);
  await writeRoute({ name: "all", team: "finance", allowRules: true });
  expect((await agent.propose(refundOf("5"))).status).toBe("approved");
  await writeRoute(route);
  expect((await agent.propose(refundOf("5"))).status).toBe("pending");
});

test("a signature is good for its own decision alone, once", async ({ agent, holder }) => {
  const other = await member("other");
  await other.enrol();
  await writeRoute({ ...route, approvals: 2 });
  const proposal = await agent.propose(refundOf("900"));
  const another = await agent.propose(refundOf("900"));
  const decision = { ...less("10"), grantSeconds: 300 };
  const signed = async (key = holder.key) => key.sign(await holder.send(proposal, decision));
  for (const [sender, to, changes, key] of [
    [holder, another],
    [holder, proposal, less("800")],
    [holder, proposal, { grantSeconds: 3600 }],
    [holder, proposal, { kind: "approve" }],
    [other, proposal, {}, other.key],
  ]) {
    const sent = sender.send(to, { ...decision, ...changes, passkey: await signed(key) });
    await expect(sent).rejects.toThrow("was for something else");
  }
  const passkey = await signed();
  await expect(other.send(proposal, { ...decision, passkey })).rejects.toThrow("not one of yours");
  const { ticket } = await holder.send(another);
  await expect(holder.send(another, { passkey: { ...passkey, ticket } })).rejects.toThrow(
    "could not be verified",
  );
  expect(await holder.send(proposal, { ...decision, passkey })).toBe("pending");
  await expect(holder.send(proposal, { ...decision, passkey })).rejects.toThrow("used since");
});

test("a signature needs an unlocked key, this origin, a rising counter and a recent challenge", async ({
  agent,
  holder,
}) => {
  await writeRoute(route);
  const proposal = await agent.propose(refundOf("900"));
  for (const manner of [{ unlocked: false }, { origin: "http://localhost:1" }])
    await expect(holder.confirm(proposal, {}, manner)).rejects.toThrow("could not be verified");
  const late = holder.key.sign(await holder.send(proposal));
  await travel(5.1 / 60);
  await expect(holder.send(proposal, { passkey: late })).rejects.toThrow("five minutes old");
  const passkey = holder.key.sign(await holder.send(proposal), { counter: 7 });
  await travel(9 / 60);
  expect(await holder.send(proposal, { passkey })).toBe("approved");

  const next = await agent.propose(refundOf("900"));
  await expect(holder.confirm(next, {}, { counter: 7 })).rejects.toThrow("may have been copied");
  expect(await holder.confirm(next, {}, { counter: 8 })).toBe("approved");
});

test("a stored proof verifies by itself, and for nothing else", async ({ agent, holder }) => {
  await writeRoute(route);
  const proposal = await agent.propose(refundOf("900"));
  await holder.confirm(proposal);
  const [decision] = await sql("SELECT * FROM decisions");
  const content = (await contentOf("decision", [proposal.id])).get(proposal.id);
  const [added] = await sql("SELECT data FROM events WHERE type = 'passkey.added'");
  await removeLostPasskeys(operator, holder.email);

  expect(added.data).toMatchObject({ personId: holder.id, publicKey: content.proof.publicKey });
  expect(await verifyDecisionProof(decision, content)).toBe(true);
  const changed = { ...structuredClone(content), digest: "0".repeat(64) };
  expect(await verifyDecisionProof(decision, changed)).toBe(false);
  changed.proof.statement.terms.digest = changed.digest;
  expect(await verifyDecisionProof(decision, changed)).toBe(false);
  for (const key of ["proposalId", "personId", "kind"])
    expect(await verifyDecisionProof({ ...decision, [key]: "other" }, content)).toBe(false);
});

test("a fresh sign-in counts only with no passkey, where every route allows it", async ({
  agent,
  holder,
}) => {
  const other = await member("other");
  await writeRoute(route);
  const proposal = await agent.propose(refundOf("900"));
  await expect(other.send(proposal)).rejects.toThrow("you have none");
  await writeRoute({ ...route, allowFreshSignIn: true });
  expect(await holder.send(proposal)).toHaveProperty("toSign");
  expect(await other.send(proposal)).toBe("approved");
  expect(await proofsOf(other, proposal)).toEqual(["sign_in"]);

  await writeRoute({ ...route, name: "strict", type: "billing.*", environment: "staging" });
  const { action } = refundOf("900");
  const staged = await agent.propose({ action: { ...action, environment: "staging" } });
  await expect(other.send(staged)).rejects.toThrow("you have none");
  await travel(5.1 / 60);
  await expect(other.send(await agent.propose(refundOf("900")))).rejects.toThrow("Sign in again");

  await writeRoute(route);
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
});

test("turning step-up on voids approvals without proof, which can be given again", async ({
  agent,
  holder,
}) => {
  const other = await member("other");
  await other.enrol();
  await writeRoute({ team: "finance", approvals: 2 });
  const granted = await agent.propose(refundOf("900"));
  const begun = await agent.propose(refundOf("900"));
  await holder.send(begun);
  await holder.send(granted);
  expect(await other.send(granted)).toBe("approved");

  await writeRoute({ ...route, approvals: 2 });
  expect((await agent.redeem(granted)).body.code).toBe("authority_lost");
  expect((await agent.get(granted)).feedback.message).toContain("now takes step-up");
  expect(await other.confirm(begun)).toBe("pending");
  expect(await holder.confirm(begun)).toBe("approved");
  expect((await agent.redeem(begun)).status).toBe(200);
});

test("removing lost passkeys voids the unused approvals made with them", async ({
  agent,
  holder,
}) => {
  const admin = await member("admin", ["admin", "reviewer"]);
  await admin.enrol();
  await writeRoute(route);
  const [lost, kept] = [await agent.propose(refundOf("900")), await agent.propose(refundOf("900"))];
  await holder.confirm(lost);
  await admin.confirm(kept);

  await expect(removeLostPasskeys(holder, admin.email)).rejects.toThrow("admin role");
  await expect(removeLostPasskeys(admin, admin.email)).rejects.toThrow("your own passkeys");
  expect(await removeLostPasskeys(admin, holder.email)).toBe(1);
  await holder.enrol();
  expect((await agent.redeem(lost)).body.code).toBe("authority_lost");
  expect((await agent.redeem(kept)).status).toBe(200);
  expect(
    await sql(`SELECT "actorId", data FROM events WHERE type = 'passkey.removed'`),
  ).toMatchObject([{ actorId: admin.id, data: { personId: holder.id, lost: true } }]);
});

test("the first passkey takes a fresh sign-in, and a key that verifies its user", async ({
  holder,
}) => {
  const other = await member("other");
  const begun = await beginPasskey(other, other.token, {});
  const add = (person, key, manner?) =>
    addPasskey(person, { name: "Phone", ...key.create(begun, manner) });
  await expect(add(other, other.key, { unlocked: false })).rejects.toThrow("could not be verified");
  await expect(add(other, holder.key)).rejects.toThrow("already in use");
  await expect(add(holder, other.key)).rejects.toThrow("for something else");
  await add(other, other.key);
  await expect(add(other, newAuthenticator())).rejects.toThrow("for something else");

  const late = await member("late");
  await travel(5.1 / 60);
  await expect(late.enrol()).rejects.toThrow("Sign in again");
});

test("adding or removing another takes a passkey, however fresh the sign-in", async ({
  holder,
}) => {
  const [{ id }] = await listPasskeys(holder);
  const begin = (passkey?) => beginPasskey(holder, holder.token, { passkey });
  const forRemoval = holder.key.sign(await removePasskey(holder, { id }));
  await expect(begin(forRemoval)).rejects.toThrow("for something else");
  const phone = newAuthenticator();
  const { ticket, toSign } = await begin();
  const unconfirmed = phone.create({ ticket, toCreate: { ...toSign, rp: { id: toSign.rpId } } });
  await expect(addPasskey(holder, { name: "Phone", ...unconfirmed })).rejects.toThrow(
    "for something else",
  );
  await addPasskey(holder, {
    name: "Phone",
    ...phone.create(await begin(holder.key.sign(await begin()))),
  });

  const other = await member("other");
  await expect(removePasskey(other, { id })).rejects.toThrow("no such passkey");
  await expect(renamePasskey(other, { id, name: "Mine" })).rejects.toThrow("no such passkey");
  await expect(removePasskey(holder, { id, passkey: phone.sign(await begin()) })).rejects.toThrow(
    "for something else",
  );
  await removePasskey(holder, { id, passkey: phone.sign(await removePasskey(holder, { id })) });
  expect(await listPasskeys(holder)).toMatchObject([{ name: "Phone", usedAt: expect.any(String) }]);
});

test.for([
  ["https://192.0.2.1", "cannot belong to an IP address"],
  ["http://[::1]:3000", "cannot belong to an IP address"],
  ["http://gate.example.com", "only over https"],
])("at %s there are no passkeys, and the error says why", async ([url, why], { holder }) => {
  runtime().config.url = url;
  await expect(beginPasskey(holder, holder.token, {})).rejects.toThrow(why);
  runtime().config.url = "https://gate.example.com";
  expect((await beginPasskey(holder, holder.token, {})).toSign.rpId).toBe("gate.example.com");
});
