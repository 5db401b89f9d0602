import { expect, test } from "vitest";
import { shownRequest } from "./shown-request";

const run = {
  method: "POST",
  path: "/cards/{params.token}",
  query: { pin: "{params.card.pin?}", memo: "{params.memo?}" },
  headers: { "x-token": "Token {params.token}" },
  body: { note: "{params.note}", number: "{params.card.number}", owner: "{facts.owner}" },
};
const connector = {
  ...{ type: "card.add", url: "https://bank.example.com", encoding: "form", run },
  idempotency: { header: "idempotency-key" },
};
const scope = {
  params: { token: "a b&c", note: "x&y=z", card: { number: "4242 4242", pin: 9917 } },
  facts: { owner: "Ö" },
  idempotencyKey: "key-1",
};
const secret = (...paths: string[]) => ({
  type: "card.add",
  fields: Object.fromEntries(paths.map((path) => [path, { secret: true }])),
});

test("a request is shown as it is encoded", () => {
  expect(shownRequest(connector, run, scope, secret()).text).toBe(
    `POST https://bank.example.com/cards/a%20b%26c?pin=9917
accept: application/json
content-type: application/x-www-form-urlencoded
x-token: Token a b&c
idempotency-key: key-1

note=x%26y%3Dz&number=4242+4242&owner=%C3%96`,
  );
});

test("a secret is masked in every place, and so is a part of one", () => {
  const type = secret("params.token", "params.card", "facts.owner");
  expect(shownRequest(connector, run, scope, type).text).toBe(
    `POST https://bank.example.com/cards/(secret)?pin=(secret)
accept: application/json
content-type: application/x-www-form-urlencoded
x-token: Token (secret)
idempotency-key: key-1

note=x%26y%3Dz&number=(secret)&owner=(secret)`,
  );
});
