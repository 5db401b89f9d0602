import { expect, test } from "vitest";
import { assertionOf } from "./claims";

const read = (idToken: object, userinfo = {}) =>
  assertionOf(
    { issuer: "https://login.example.com", groupsClaim: "roles" },
    { sub: "one", ...idToken },
    userinfo,
  );
const email = "k@example.com";

test.each([
  [{ email: "K@example.com", email_verified: true }, {}, email],
  [{ email, email_verified: "true" }, {}, email],
  [{ email, xms_edov: true }, {}, email],
  [{}, { email, email_verified: true }, email],
  [{ email }, {}, undefined],
  [{ email, email_verified: "false" }, {}, undefined],
  [{ email, email_verified: false, xms_edov: true }, {}, undefined],
  [{ email }, { email_verified: true }, undefined],
  [{ email: "\u212A@example.com", email_verified: true }, {}, undefined],
])("the verified email of %j with %j is %s", (idToken, userinfo, expected) => {
  expect(read(idToken, userinfo).email).toBe(expected);
});

test("groups are a list or one string, from the ID token or else userinfo", () => {
  expect(read({ roles: ["a", 1, "b"] }, { roles: ["c"] }).groups).toEqual(["a", "b"]);
  expect(read({}, { roles: "a b" }).groups).toEqual(["a b"]);
  expect(read({ groups: ["a"] }).groups).toEqual([]);
});

test("only the ID token says when someone proved who they are", () => {
  expect(read({ auth_time: 60 }).authTime).toEqual(new Date(60_000));
  expect(read({}, { auth_time: 60 }).authTime).toBeUndefined();
});
