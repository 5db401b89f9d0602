import { expect, test } from "vitest";
import { readConnector } from "./connector-input";
import { samples } from "./samples";

const { source } = samples.api;

test("the samples are sound, however the file was saved", () => {
  for (const sample of Object.values(samples)) {
    const { value } = readConnector(sample.source);
    expect(value).toMatchObject({ environment: "production", auth: { scheme: "Bearer" } });
    expect(readConnector(`\uFEFF${sample.source.replaceAll("\n", "\r\n")}`).value).toEqual(value);
    expect(readConnector(JSON.stringify(value)).value).toEqual(value);
  }
});

test.for([
  ['"{params.amount}"', "{params.amount}", 14, "Put the placeholder in quotes"],
  ["{params.amount}", "{param.amount}", 14, "Use params.NAME"],
  ['"{facts.version}"', '"{facts.etag}"', 15, "Name the fact"],
  ["/orders/{target.id}", "/orders/{facts.paid}", 8, "not known yet"],
  ["shop.example.com", "shop.example.com/{params.a}", 4, "the fixed part"],
  ["shop.example.com", "me:pass@shop.example.com", 4, "Leave the user name"],
  ["path: /refunds", 'path: "{params.a}"', 12, "starts with /"],
  ["path: /refunds", "path: /a/../refunds", 12, "starts with /"],
  ["path: /ledger", "path: /ledger?all", 18, "under `query`"],
  ["If-Match:", "Host:", 13, "not a header that"],
  ["If-Match:", "Authorization:", 13, "entered apart"],
  ['order: "{target.id}", ', "", 3, "does not send {target.id}"],
  ["agents: [AGENT]", "agents: []", 2, "empty"],
  ['amount: "{params.amount}"', "amount: 9007199254740993", 14, "would be read as"],
])("%s written as %s is a mistake on its line", ([good, bad, line, advice]) => {
  expect(readConnector(source.replace(good, bad)).mistakes).toContainEqual(
    expect.objectContaining({ line, message: expect.stringContaining(advice) }),
  );
});
