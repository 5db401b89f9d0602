import { expect } from "vitest";
import * as uncaught from "@/lib/people/manage-people";
import { activePeople, findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import {
  describeType,
  newAgent,
  newPerson,
  sql,
  test,
  writeRoute,
  writeRule,
} from "@/test/fixtures";
import { disablePerson, enablePerson, updatePerson } from "./change-people";
import { forecastAccess, peopleWithLooseEnds } from "./loose-ends";

const removals = Object.entries({
  disabling: (actor, { email }) => disablePerson(actor, email),
  "taking the role": (actor, { email }) => updatePerson(actor, { email, roles: ["auditor"] }),
});

test.for(removals)("%s spares the last admin, unless the operator does it", async ([, remove]) => {
  const [one, other] = [await newPerson("one", ["admin"]), await newPerson("other", ["admin"])];
  expect(await remove(other, other)).toEqual({ noAdminLeft: false });
  await expect(remove(one, one)).rejects.toThrow("last admin");
  await expect(remove(other, one)).rejects.toThrow("no longer an admin");
  expect(await remove(operator, one)).toEqual({ noAdminLeft: true });
});

test.for(removals)(
  "%s leaves one of two admins who remove each other at once",
  async ([, remove]) => {
    const [one, other] = [await newPerson("one", ["admin"]), await newPerson("other", ["admin"])];
    await Promise.allSettled([
      remove(one, other),
      remove(other, one),
      remove(one, one),
      remove(other, other),
    ]);
    expect(await activePeople(["admin"])).toHaveLength(1);
  },
);

test("an auditor reads the list and changes nothing, and others do neither", async ({
  reviewer,
}) => {
  const auditor = await newPerson("auditor", ["auditor"]);
  expect(await peopleWithLooseEnds(auditor)).toHaveLength(2);
  await expect(peopleWithLooseEnds(reviewer)).rejects.toThrow("admin or auditor role");
  await expect(disablePerson(auditor, reviewer.email)).rejects.toThrow("admin role");
  await expect(enablePerson(auditor, reviewer.email)).rejects.toThrow("admin role");
});

test("disabling revokes a grant at once", async ({ agent, reviewer }) => {
  await reviewer.approve(await agent.propose());
  await disablePerson(operator, reviewer.email);
  expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "revoked" }]);
});

test("a voided grant does not come back, though nobody looked in between", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose();
  await reviewer.approve(proposal);
  await uncaught.disablePerson(operator, reviewer.email);
  await enablePerson(operator, reviewer.email);
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
});

test("one of two approvals stays void, and can be given afresh", async ({ agent }) => {
  const first = await newPerson("first", ["reviewer"], ["finance"]);
  const second = await newPerson("second", ["reviewer"], ["finance"]);
  await writeRoute({ team: "finance", approvals: 2 });
  const proposal = await agent.propose();
  await first.approve(proposal);
  await disablePerson(operator, first.email);
  await enablePerson(operator, first.email);
  expect(await second.approve(proposal)).toBe("pending");
  expect(await first.approve(proposal)).toBe("approved");
});

test("what cannot do without a person is listed, before and after they are disabled", async ({
  agent: _,
  reviewer,
}) => {
  const { email } = reviewer;
  await updatePerson(operator, { email, teams: ["shared", "alone"] });
  await newPerson("colleague", ["reviewer", "owner"], ["shared"]);
  for (const team of ["shared", "alone"]) {
    await newAgent(team, team);
    await writeRule({ name: team, owner: team });
    await describeType({ type: team, owner: team, consequence: "Do it." });
  }
  await writeRoute({ name: "by-one", team: "shared" });
  await writeRoute({ name: "by-two", team: "shared", approvals: 2 });
  const listed = async () =>
    (await peopleWithLooseEnds(operator))
      .find((one) => one.email === email)!
      .looseEnds.map(({ kind, name }) => `${kind} ${name}`)
      .sort();
  const expected = [
    "action type alone",
    "agent alone",
    "agent support",
    "route by-two",
    "rule alone",
  ];
  expect(await listed()).toEqual(expected);
  await disablePerson(operator, email);
  expect(await listed()).toEqual(expected);
});

test("leaving a team is forecast: only the approvals and the things that rest on it", async ({
  agent,
  reviewer,
}) => {
  const { email, roles } = reviewer;
  await updatePerson(operator, { email, teams: ["finance", "ops"] });
  const colleague = await newPerson("colleague", ["reviewer", "owner"], ["finance"]);
  const payouts = await newAgent("payouts", "finance");
  await writeRule({ agent: "payouts", type: "report.read" }, await findViewer({ email }));
  await writeRoute({ agent: "payouts", team: "finance", approvals: 2 });
  await writeRoute({ name: "hopeless", type: "other", team: "finance", approvals: 5 });
  const proposeTo = (to, id) =>
    to.propose({ action: { type: "pay", target: { type: "order", id }, params: {} } });
  const [own, half, whole] = [
    await proposeTo(agent, "1"),
    await proposeTo(payouts, "2"),
    await proposeTo(payouts, "3"),
  ];
  for (const proposal of [own, half, whole]) await reviewer.approve(proposal);
  await colleague.approve(whole);
  const keeping = (teams: string[]) => forecastAccess(operator, { email, roles, teams });

  expect(await keeping(["finance"])).toEqual({ voided: 0, looseEnds: [] });
  expect(await keeping(["ops"])).toEqual({
    voided: 2,
    looseEnds: [
      { kind: "rule", name: "routine", why: "allows nothing for payouts" },
      { kind: "route", name: "large", why: expect.stringContaining("fewer than the 2") },
    ],
  });

  await updatePerson(operator, { email, teams: ["ops"] });
  expect(
    await sql("SELECT status, cardinality(approvals) FROM proposals ORDER BY id"),
  ).toMatchObject([
    { status: "approved" },
    { status: "pending", cardinality: 0 },
    { status: "revoked" },
  ]);
});

test("each change is recorded with who made it, and with before and after", async ({
  reviewer: { id, email },
}) => {
  const admin = await newPerson("admin", ["admin"], ["ops"]);
  await updatePerson(admin, { email, roles: ["auditor"], teams: ["ops"] });
  await disablePerson(admin, email);
  await enablePerson(admin, email);
  const first = { roles: ["reviewer", "owner"], teamIds: [], disabled: false };
  const then = { roles: ["auditor"], teamIds: admin.teams, disabled: false };
  const off = { ...then, disabled: true };
  expect(
    await sql(`SELECT type, data FROM events WHERE "actorId" = $1 ORDER BY id`, admin.id),
  ).toMatchObject([
    { type: "person.updated", data: { personId: id, before: first, after: then } },
    { type: "person.disabled", data: { before: then, after: off } },
    { type: "person.enabled", data: { before: off, after: then } },
  ]);
});
