import { expect, test } from "vitest";
import { readFilter } from "./filter";
import { wordsOf } from "./terms";

const read = (query: string) => readFilter(new URLSearchParams(query));

test.each([
  [
    "from=2026-03-31&to=2026-03-31",
    { from: "2026-03-31T00:00:00.000Z", to: "2026-04-01T00:00:00.000Z" },
  ],
  ["to=2026-03-31T14:30", { to: "2026-03-31T14:30:00.000Z" }],
  ["to=2026-03-31 14:30:05.250z", { to: "2026-03-31T14:30:05.250Z" }],
  ["from=2026-03-31T14:30+02:00", { from: "2026-03-31T12:30:00.000Z" }],
  ["from=2026-03-31T14:30-05:00", { from: "2026-03-31T19:30:00.000Z" }],
  ["agent=&q=+refund+", { q: "refund" }],
])("%s is understood", (query, filter) => expect(read(query)).toEqual(filter));

test.each([
  ["from=2026-02-30", "from: Give a day or a time"],
  ["from=03/04/2026", "from: Give a day or a time"],
  ["to=9999-12-31", "to: Give a day or a time"],
  ["from=2026-04-02&to=2026-04-01", "The end must come after the start"],
  ["outcome=done", "outcome: Choose from pending"],
  ["view=constructor", "view: Choose from unresolved"],
  ["agent=support", "agent: Choose one from the list"],
  ["type=a%00b", "type: Use up to 200 letters"],
  ["q=%25", "q: Search for at least one letter"],
  ["agnet=x", "unknown filter"],
  ["outcome=failed&outcome=denied", "outcome: Give it only once"],
])("%s is refused", (query, message) => expect(() => read(query)).toThrow(message));

test("words have no case, accents or separators of thousands", () => {
  expect(wordsOf("Refund $1,250.50 to ZOË, 1,2")).toEqual([
    "refund",
    "1250",
    "50",
    "to",
    "zoe",
    "1",
    "2",
  ]);
});
