import { expect } from "vitest";
import { operator } from "@/lib/platform/audit";
import { test } from "@/test/fixtures";
import { changePassword, endOtherSessions, listSessions } from "./account";
import { browserOf } from "./browser";
import { addPerson } from "./manage-people";
import { signInWithPassword, viewerOfSession } from "./sessions";

const [present, password] = ["the first password", "the second password"];

async function signedInTwice(email: string) {
  await addPerson(operator, { email, roles: ["auditor"], password: present });
  const [here, there] = [
    await signInWithPassword(email, present),
    await signInWithPassword(email, present),
  ];
  return { viewer: (await viewerOfSession(here))!, here, there };
}

const areLive = (...tokens: string[]) =>
  Promise.all(tokens.map(async (token) => Boolean(await viewerOfSession(token))));

test("a new password needs the present one, and ends the other sessions", async () => {
  const { viewer, here, there } = await signedInTwice("one@example.com");
  await expect(changePassword(viewer, here, { present: "wrong", password })).rejects.toThrow(
    "not your present password",
  );
  expect(await areLive(here, there)).toEqual([true, true]);
  await changePassword(viewer, here, { present, password });
  expect(await areLive(here, there)).toEqual([true, false]);
  await expect(signInWithPassword(viewer.email, present)).rejects.toThrow("do not match");
  expect(await areLive(await signInWithPassword(viewer.email, password))).toEqual([true]);
});

test("guesses at the present password count with those at signing in", async () => {
  const { viewer, here } = await signedInTwice("one@example.com");
  for (let round = 0; round < 5; round++) {
    await expect(changePassword(viewer, here, { present: "wrong", password })).rejects.toThrow(
      "not your present password",
    );
    await expect(signInWithPassword(viewer.email, "wrong")).rejects.toThrow("do not match");
  }
  await expect(changePassword(viewer, here, { present, password })).rejects.toThrow("Too many");
});

test("a person ends their own sessions and nobody else's", async () => {
  const [one, other] = [
    await signedInTwice("one@example.com"),
    await signedInTwice("other@example.com"),
  ];
  const [, { id }] = await listSessions(one.viewer, one.here);
  await endOtherSessions(other.viewer, other.here, id);
  await endOtherSessions(other.viewer, other.here);
  expect(await areLive(one.there, other.here, other.there)).toEqual([true, true, false]);
  await endOtherSessions(one.viewer, one.here, id);
  expect(await areLive(one.here, one.there)).toEqual([true, false]);
});

test("a browser is named by what sets it apart", () => {
  expect(
    [
      "Mozilla/5.0 (Windows NT 10.0) Chrome/140.0 Safari/537.36 Edg/140.0",
      "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36",
      "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1",
      null,
    ].map(browserOf),
  ).toEqual(["Edge on Windows", "Chrome on Android", "Safari on iOS", "Unknown browser"]);
});
