import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check } from "@/lib/action-types/mistakes";
import { ruleInput } from "@/lib/rules/rule-input";
import { undescribed } from "./action-type";
import { pinnedTo } from "./pin";
import { noStrikes } from "./rule";
import { describeRule } from "./rule-words";
import { rulebookOf } from "./rulebook";
import { hear } from "./ruling";

const now = new Date("2030-01-01");
const terms = { version: 1, vouched: true, keepers: [{ roles: [], teams: [] }], reviewedAt: now };

/** What these rules say of a call by an agent that has no past. */
function rulingOn(rules, { params = {}, facts = {}, ...action }, type = {}) {
  const named = rules.map((rule, n) => ({
    id: `${n}`,
    name: `r${n}`,
    effect: "allow",
    ...terms,
    ...rule,
  }));
  const full = { type: "t", environment: "production", params, ...action };
  const hearing = hear({
    now,
    rulebook: rulebookOf(named),
    agent: { name: "support", owner: "o", paused: false },
    actionType: { ...undescribed(full.type), ...type },
    draft: { agentId: "a", targetKey: null },
    request: { action: full, facts, modes: ["live"] },
  });
  if (!hearing.inquiry) return hearing;
  const spent = ({ id, windows }) => [
    id,
    { strikes: noStrikes, spent: windows.map(() => ({ uses: 0, sum: "0" })) },
  ];
  return hearing.conclude({
    approved: {},
    rules: Object.fromEntries(hearing.inquiry.rules.map(spent)),
  });
}

function answerTo(...given) {
  const { denial, allowance } = rulingOn(...given);
  return denial ? "deny" : allowance ? "allow" : "ask";
}

const is = (field, op, value?, more = {}) => ({ field: `params.${field}`, op, value, ...more });

describe("against an independent model", () => {
  const value = fc.constantFrom(0, 1, 2, "1", "2.0", "a", "b", true);
  const field = fc.constantFrom("x", "y", "z");
  const condition = fc.oneof(
    fc.record({ field, op: fc.constantFrom("eq", "ne"), value }),
    fc.record({ field, op: fc.constantFrom("lt", "gte"), value: fc.constantFrom(1, "2") }),
    fc.record({ field, op: fc.constantFrom("eq", "gte"), other: field }),
  );
  const conditions = fc.array(condition, { maxLength: 2 });
  const rule = fc.record(
    {
      effect: fc.constantFrom("allow", "allow", "allow", "ask", "deny"),
      agent: fc.constantFrom("support", "other", ["other", "support"]),
      type: fc.constantFrom("a.x", "a.*", "*.y", "*"),
      environment: fc.constantFrom("production", "staging"),
      onBehalfOf: fc.constantFrom("p1", "p2"),
      when: conditions,
      unless: conditions,
      enabled: fc.boolean(),
    },
    { requiredKeys: ["effect"] },
  );
  const call = fc.record(
    {
      type: fc.constantFrom("a.x", "a.y", "b.y"),
      environment: fc.constantFrom("production", "staging"),
      onBehalfOf: fc.constantFrom("p1", "p2"),
      params: fc.dictionary(field, value, { minKeys: 2 }),
    },
    { requiredKeys: ["type", "environment", "params"] },
  );

  // Kleene's logic in numbers: 0 is false, 1 is true, and ½ cannot be told.
  const numeric = (one) => /^[\d.]+$/.test(String(one));
  function degreeOf({ field, op, value, other }, params) {
    const [a, b] = [params[field], other ? params[other] : value];
    if (numeric(a) && numeric(b))
      return +{ eq: +a === +b, ne: +a !== +b, lt: +a < +b, gte: +a >= +b }[op];
    const comparable = a !== undefined && typeof a === typeof b && (op === "eq" || op === "ne");
    return comparable ? +((a === b) === (op === "eq")) : 0.5;
  }
  function model(rules, { type, environment, onBehalfOf, params }) {
    const strongest = { allow: 0, ask: 0, deny: 0 };
    for (const rule of rules) {
      const degree = Math.min(
        +(rule.enabled ?? true),
        +[rule.agent ?? "support"].flat().includes("support"),
        +{ "a.x": type === "a.x", "a.*": type[0] === "a", "*.y": type[2] === "y", "*": true }[
          rule.type ?? "*"
        ],
        +((rule.environment ?? environment) === environment),
        !rule.onBehalfOf ? 1 : onBehalfOf ? +(rule.onBehalfOf === onBehalfOf) : 0.5,
        ...(rule.when ?? []).map((one) => degreeOf(one, params)),
        ...(rule.unless ?? []).map((one) => 1 - degreeOf(one, params)),
      );
      strongest[rule.effect] = Math.max(strongest[rule.effect], degree);
    }
    if (strongest.deny === 1) return "deny";
    return strongest.allow === 1 && strongest.deny + strongest.ask === 0 ? "allow" : "ask";
  }

  test("deny beats ask beats allow, and what cannot be evaluated never allows", () => {
    const underParams = (list) =>
      list?.map(({ field, op, value, other }) =>
        is(field, op, value, other && { other: `params.${other}` }),
      );
    const seen = { allow: 0, ask: 0, deny: 0 };
    fc.assert(
      fc.property(fc.array(rule, { maxLength: 8, size: "max" }), call, (rules, action) => {
        const real = rules.map((one) => ({
          ...one,
          when: underParams(one.when),
          unless: underParams(one.unless),
        }));
        const answer = answerTo(real, action);
        expect(answer).toBe(model(rules, action));
        seen[answer]++;
      }),
      { seed: 4, numRuns: 6000 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
  });
});

test.for([
  [{ type: "billing.*" }, { type: "billing.refund" }, "allow"],
  [{ type: "billing.*" }, { type: "billingXrefund" }, "ask"],
  [{ type: "a*b*b" }, { type: "a.b" }, "ask"],
  [{ type: "a*b*b" }, { type: "a.b.b" }, "allow"],
  [{ environment: "staging" }, { environment: "Staging" }, "ask"],
  [{ effect: "deny", environment: "production" }, { environment: "Production" }, "deny"],
  [{ impact: "read" }, {}, "ask"],
  [{ effect: "deny", impact: "irreversible" }, {}, "deny"],
  [{ tag: "money" }, {}, "ask"],
  [{ onBehalfOf: "*@example.com" }, { onBehalfOf: "a@example.com" }, "allow"],
  [{ onBehalfOf: "*" }, {}, "ask"],
])("%j meets %j: %s", ([rule, action, answer]) => {
  expect(answerTo([rule], action)).toBe(answer);
});

test("impact and tags are the action type's", () => {
  const rules = [{ impact: ["read", "reversible"], tag: "code" }];
  expect(answerTo(rules, {}, { impact: "read", tags: ["a", "code"] })).toBe("allow");
  expect(answerTo(rules, {}, { impact: "read", tags: ["a"] })).toBe("ask");
});

describe("a ceiling on money", () => {
  const money = { show: "money", currency: "params.currency" };
  const described = { fields: { "params.amount": money } };
  const euros = is("currency", "eq", "EUR");
  const ceilings = {
    when: (...more) => ({ when: [is("amount", "lte", 40), ...more] }),
    unless: (...more) => ({ when: more, unless: [is("amount", "gt", 40)] }),
  };

  for (const [how, ceiling] of Object.entries(ceilings)) {
    test.for([described, {}])(
      `in ${how} needs its currency, and admits no negative (%#)`,
      (type) => {
        const answer = (rule, amount, currency) =>
          answerTo([rule], { params: { amount, currency } }, type);
        expect(answer(ceiling(euros), "39", "EUR")).toBe("allow");
        expect(answer(ceiling(euros), "39", "KWD")).toBe("ask");
        expect(answer(ceiling(euros), "39", undefined)).toBe("ask");
        expect(answer(ceiling(euros), "-39", "EUR")).toBe("ask");
        expect(answer(ceiling(), "39", "EUR")).toBe("ask");
      },
    );
  }

  test("needs no condition where the type fixes the currency, or it is not money", () => {
    const fixed = { fields: { "params.amount": { ...money, currency: "EUR" } } };
    expect(answerTo([{ ...ceilings.when(), type: "t" }], { params: { amount: 39 } }, fixed)).toBe(
      "allow",
    );
    expect(answerTo([ceilings.when()], { params: { amount: 39 } })).toBe("allow");
    const params = { quantity: 2, amount: 9, currency: "EUR" };
    expect(answerTo([{ when: [is("quantity", "lte", 5)] }], { params }, described)).toBe("allow");
  });

  test("a floor admits a negative number, but never negative money", () => {
    const rule = ceilings.when(is("amount", "gte", -10), euros);
    const params = { amount: -5, currency: "EUR" };
    expect([answerTo([rule], { params }), answerTo([rule], { params }, described)]).toEqual([
      "allow",
      "ask",
    ]);
  });

  test("holds for each item of a list", () => {
    const each = (item, op, value) => is("rows", op, value, { each: "every", item });
    const answer = (rule, row) =>
      answerTo([rule], { params: { rows: [{ amount: 1, currency: "EUR" }, row] } });
    const rule = { when: [each("amount", "lte", 40), each("currency", "eq", "EUR")] };
    expect(answer(rule, { amount: 39, currency: "EUR" })).toBe("allow");
    expect(answer(rule, { amount: -39, currency: "EUR" })).toBe("ask");
    expect(answer({ when: [rule.when[0]] }, { amount: 39, currency: "KWD" })).toBe("ask");
  });

  test("that is another field must be in the same currency", () => {
    const type = {
      fields: { "params.amount": money, "facts.paid": { ...money, currency: "facts.currency" } },
    };
    const rule = { when: [is("amount", "lte", undefined, { other: "facts.paid" })] };
    const paidIn = (currency) => ({
      params: { amount: 39, currency: "KWD" },
      facts: { paid: 40, currency },
    });
    expect([answerTo([rule], paidIn("KWD"), type), answerTo([rule], paidIn("EUR"), type)]).toEqual([
      "allow",
      "ask",
    ]);
  });
});

describe("a rule allows one simple command", () => {
  const rule = { when: [is("command", "matches", "(?s)report.*")] };
  const compound = [
    ...[
      "report && wipe",
      "report; wipe",
      "report | sh",
      "report & wipe",
      "report\nwipe",
      "report\rwipe",
    ],
    ...[
      "report $(wipe)",
      "report `wipe`",
      'report "$HOME"',
      "report > /etc/passwd",
      "report <(wipe)",
    ],
    ...[
      "report -c 'a && wipe'",
      "report {a,b}",
      "report =(wipe)",
      "report 'open",
      "report \\",
      "report\u2028wipe",
    ],
  ];

  test.for(compound)("and not %j", (command) => {
    expect(rulingOn([rule], { params: { command } }).findings[0].message).toContain(
      "not one simple command",
    );
  });

  test.for(["report", "report --from=2030-01-01 ./out/*.csv", `report -m "fix (it's small)"`])(
    "such as %j",
    (command) => {
      expect(answerTo([rule], { params: { command } })).toBe("allow");
    },
  );

  test("wherever the command is, and whatever the rule looks at", () => {
    const asLine = { fields: { "params.line": { show: "command" } } };
    for (const [text, answer] of [
      ["ls", "allow"],
      ["ls; wipe", "ask"],
    ]) {
      expect(answerTo([{}], { params: { line: text } }, asLine)).toBe(answer);
      expect(
        answerTo(
          [{}],
          { params: { command: text } },
          { fields: { "params.command": { show: "text" } } },
        ),
      ).toBe(answer);
      expect(answerTo([{}], { params: { command: "sh", args: ["-c", text] } })).toBe(answer);
      expect(answerTo([{}], { params: { steps: [{ cmd: text }] } })).toBe(answer);
      expect(answerTo([{}], { params: { argv: ["sh", "-c", text] } })).toBe(answer);
    }
    expect(answerTo([{}], { params: { line: "ls; wipe" } })).toBe("allow");
  });
});

describe("a destination", () => {
  const type = {
    fields: { "params.to": { destination: true }, "params.rows.iban": { destination: true } },
  };
  const call = {
    params: { to: "a@example.com", copy: "a@example.com" },
    facts: { onRecord: "a@example.com" },
  };

  test.for([
    [is("to", "in", ["a@example.com"]), "allow"],
    [is("to", "domain", "example.com"), "allow"],
    [is("to", "eq", undefined, { other: "facts.onRecord" }), "allow"],
    [is("to", "eq", undefined, { other: "params.copy" }), "ask"],
    [is("to", "matches", ".*"), "ask"],
    [is("to", "ne", "b@example.com"), "ask"],
    [is("copy", "domain", "example.com"), "ask"],
  ])("under %j: %s", ([condition, answer]) => {
    expect(answerTo([{ when: [condition] }], call, type)).toBe(answer);
  });

  test("in a list is pinned only if every item is", () => {
    const params = { rows: [{ iban: "A" }, { iban: "B" }] };
    const pinned = (each) => [{ when: [is("rows", "in", ["A", "B"], { each, item: "iban" })] }];
    expect(["every", "any"].map((each) => answerTo(pinned(each), { params }, type))).toEqual([
      "allow",
      "ask",
    ]);
  });
});

test("nothing turns on a label, or on a requirement that cannot be checked", () => {
  const labelled = { fields: { "params.name": { change: "label" } } };
  for (const condition of [
    is("name", "eq", "a"),
    is("other", "exists", false),
    is("name", "exists"),
  ]) {
    const answer = answerTo([{ when: [condition] }], { params: { name: "a" } }, labelled);
    expect(answer).toBe(condition.field === "params.name" ? "ask" : "allow");
  }
  const type = { requires: [{ field: "facts.refunded", op: "eq", value: false }] };
  expect([{}, { refunded: false }].map((facts) => answerTo([{}], { facts }, type))).toEqual([
    "ask",
    "allow",
  ]);
});

describe("a rule made from a call", () => {
  const pinned = (action, type = {}) =>
    pinnedTo(
      { type: "t", environment: "production", facts: {}, ...action },
      { type: "t", ...type },
    );

  test("with no params does not meet one with params, a target or a person", () => {
    const rule = pinned({ params: {} });
    const calls = [
      {},
      { params: { force: true } },
      { target: { type: "a", id: "1" } },
      { onBehalfOf: "p" },
    ];
    expect(calls.map((call) => answerTo([rule], call))).toEqual(["allow", "ask", "ask", "ask"]);
  });

  test("can be saved, allows that call, and allows no other", () => {
    const key = fc.constantFrom("a", "b", "a.b", "c d", "length");
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, true, 7, -1, "x", " x", "y\n", "z".repeat(3000)),
        fc.array(tie("json"), { maxLength: 2 }),
        fc.dictionary(key, tie("json"), { maxKeys: 2, noNullPrototype: true }),
      ),
    }));
    const params = fc.dictionary(key, json, { maxKeys: 3, noNullPrototype: true });
    fc.assert(
      fc.property(params, params, (seen, changes) => {
        const rule = pinned({ params: seen });
        expect(
          check(ruleInput, { name: "r", effect: "allow", expires: "2031-01-01", ...rule }).mistakes,
        ).toBeUndefined();
        expect(answerTo([rule], { params: seen })).toBe("allow");
        const other = { ...seen, ...changes };
        if (answerTo([rule], { params: other }) === "allow") expect(other).toEqual(seen);
      }),
      { seed: 4, numRuns: 2000 },
    );
  });

  test("pins all but the secrets in a list, and quotes no prose", () => {
    const secret = { "params.payees.iban": { secret: true } };
    const params = { payees: [{ amount: 10, iban: "DE1" }], memo: "for the operation" };
    const rule = pinned({ params }, { fields: secret });
    expect(JSON.stringify(rule)).not.toMatch(/DE1|operation/);
    const paying = (amount, iban, fields = secret) =>
      answerTo([rule], { params: { ...params, payees: [{ amount, iban }] } }, { fields });
    expect([paying(10, "DE1"), paying(999, "DE1")]).toEqual(["allow", "ask"]);
    expect(paying(10, "XX9", { "params.payees.iban": { secret: true, destination: true } })).toBe(
      "ask",
    );
  });

  test("allows less where a reviewer could narrow, and holds no secret", () => {
    const fields = {
      "params.days": { narrow: "lower" },
      "params.to": { narrow: "subset" },
      "params.login.key": { secret: true },
    };
    const params = { days: 7, to: ["a", "b"], login: { key: "hunter2", user: "u" } };
    const rule = pinned({ params }, { fields });
    expect(JSON.stringify(rule)).not.toContain("hunter2");
    const changes = [
      { days: 6, to: ["b"] },
      { days: 8 },
      { to: ["a", "c"] },
      { login: { key: "k", user: "root" } },
    ];
    expect(
      changes.map((change) => answerTo([rule], { params: { ...params, ...change } }, { fields })),
    ).toEqual(["allow", "ask", "ask", "ask"]);
  });
});

test("a rule reads back as plain sentences", () => {
  const type = {
    type: "t",
    fields: {
      "params.cents": {
        name: "Amount",
        show: "money",
        currency: "params.currency",
        minorUnits: true,
      },
    },
  };
  const rule = {
    ...{
      name: "r",
      effect: "allow",
      agent: "support",
      type: "billing.refund",
      environment: "production",
    },
    when: [is("cents", "lte", 5000), is("currency", "eq", "USD")],
    unless: [{ field: "facts.disputed", op: "eq", value: true }],
    budget: { field: "params.cents", limit: 20000, uses: 20, per: "24h" },
  };
  expect(describeRule(rule, type)).toBe(
    "Allow support to run billing.refund in production when Amount is at most $50.00 and currency is USD, " +
      "unless the fact “disputed” is true. At most $200.00 of Amount and 20 uses in any 24 hours.",
  );
});

test("no finding tells what a secret is compared with", () => {
  const condition = is("token", "eq", "hunter2");
  const fields = { "params.token": { secret: true } };
  for (const [rule, type] of [
    [{ when: [condition] }, { fields }],
    [{}, { fields, requires: [condition] }],
  ]) {
    expect(rulingOn([rule], {}, type).findings[0].message).toContain("token is (secret)");
  }
});

test.for([
  [is("x", "matches", ".*drop table.*"), "drop table a", "DROP TABLE a\n-- done", "select 1"],
  [
    is("x", "eq", "ceo@example.com"),
    "ceo@example.com",
    "The CEO <CEO@example.com>",
    "cfo@example.com",
  ],
  [is("x", "in", ["prod-db"]), "prod-db", "prod-db\u200b ", "prod-db2"],
  [
    is("x", "domain", "rival.example"),
    "a@rival.example",
    "a@mail.rival.example.",
    "a@arrival.example",
  ],
  [is("x", "under", "secrets"), "secrets/k", "../repo/secrets/k", "public/k"],
  [is("x", "under", "/etc"), "/etc/passwd", "/ETC/passwd", "/etcetera"],
])("another spelling does not get round %j", ([condition, ...values]) => {
  const answers = (rules) => values.map((x) => answerTo(rules, { params: { x } }));
  expect(answers([{}, { effect: "deny", when: [condition] }])).toEqual(["deny", "ask", "allow"]);
  expect(answers([{ unless: [condition] }])).toEqual(["ask", "ask", "allow"]);
});

test("2.1 is 2.10 only as an amount", () => {
  const rules = [{ when: [is("x", "eq", "2.10")] }];
  expect(["2.10", "2.1"].map((x) => answerTo(rules, { params: { x } }))).toEqual(["allow", "ask"]);
  expect(
    answerTo(rules, { params: { x: "2.1" } }, { fields: { "params.x": { narrow: "lower" } } }),
  ).toBe("allow");
});

test("two amounts compare only in one known currency, for a denial too", () => {
  const fields = {
    "params.a": { show: "money", currency: "USD" },
    "facts.b": { show: "money", currency: "facts.currency" },
  };
  const limit = (op) => [is("a", op, undefined, { other: "facts.b" })];
  for (const rules of [[{ when: limit("lte") }], [{}, { effect: "deny", when: limit("gt") }]]) {
    const answers = ["usd", "JPY", "DOGE", undefined].map((currency) =>
      answerTo(rules, { params: { a: 49 }, facts: { b: 100, currency } }, { fields }),
    );
    expect(answers).toEqual(["allow", "ask", "ask", "ask"]);
  }
});

test.for([{ currency: "KWD" }, { currency: "params.currency", minorUnits: true }])(
  "money in %j is limited only by a rule for its type",
  (unit) => {
    const when = [is("amount", "lte", 5000), is("currency", "eq", "USD")];
    const answers = ["t", "*", ["t", "u"], undefined].map((type) =>
      answerTo(
        [{ type, when }],
        { params: { amount: 5000, currency: "USD" } },
        { fields: { "params.amount": { show: "money", ...unit } } },
      ),
    );
    expect(answers).toEqual(["allow", "ask", "ask", "ask"]);
  },
);
