import { expect, test } from "vitest";
import { findingsIn } from "./findings";
import { outcomesIn } from "./read-sums";

const none = outcomesIn({});
const kindsIn = (given) =>
  findingsIn({ all: none, reviewers: [], work: [], waits: {}, ...given }).map(({ kind }) => kind);
const people = (...all) => ({ reviewers: all.map((one) => ({ ...none, hasty: 0, ...one })) });
const work = (...all) => ({ work: all.map((one) => ({ ...none, fields: [], ...one })) });
const waited = (answered, hours) => ({
  all: { answered },
  waits: { median: { over: hours * 3600 } },
});
const changed = (count, answered) => work({ answered, fields: [{ count }] });

// prettier-ignore
test.for([
  ["hasty", people({ accepted: 12, hasty: 3 }), people({ accepted: 13, hasty: 3 })],
  ["hasty", people({ accepted: 10, hasty: 9 }), people({ accepted: 9, hasty: 9 })],
  ["neverRefuses", people({ answered: 30, accepted: 30 }), people({ answered: 29, accepted: 29 })],
  ["neverRefuses", people({ answered: 40, accepted: 40 }), people({ answered: 40, accepted: 39 })],
  ["overloaded", people({ answered: 40 }, { answered: 20 }), people({ answered: 39 }, { answered: 20 })],
  ["overloaded", people({ answered: 30 }, { answered: 1 }), people({ answered: 29 }, { answered: 1 })],
  ["expiring", { all: { expired: 3, asked: 30 } }, { all: { expired: 3, asked: 31 } }],
  ["expiring", { all: { expired: 3, asked: 3 } }, { all: { expired: 2, asked: 2 } }],
  ["slow", waited(10, 4), waited(10, 2)],
  ["slow", waited(10, 8), waited(9, 8)],
  ["oftenRefused", work({ answered: 10, revised: 1, rejected: 2 }), work({ answered: 11, rejected: 3 })],
  ["oftenRefused", work({ answered: 10, rejected: 9 }), work({ answered: 9, rejected: 9 })],
  ["alwaysApproved", work({ answered: 20, accepted: 20 }), work({ answered: 19, accepted: 19 })],
  ["alwaysApproved", work({ answered: 21, accepted: 21 }), work({ answered: 21, accepted: 20 })],
  ["needless", work({ needless: 3 }), work({ needless: 2 })],
  ["oftenChanged", changed(5, 50), changed(5, 51)],
  ["oftenChanged", changed(5, 5), changed(4, 5)],
  ["stuck", { deadEnds: { stuck: 1, routes: [] } }, { deadEnds: { stuck: 0, routes: [] } }],
])("%s is found at its threshold, and not below (%#)", ([kind, at, below]) => {
  expect(kindsIn(at)).toEqual([kind]);
  expect(kindsIn(below)).toEqual([]);
});

test("no kind crowds out the rest", () => {
  const deadEnds = { stuck: 0, routes: [{}, {}] };
  expect(kindsIn({ deadEnds, ...work({ needless: 3 }) })).toEqual([
    "deadEnd",
    "needless",
    "deadEnd",
  ]);
});
