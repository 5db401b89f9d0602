import { expect, test } from "vitest";
import { readPolicy } from "@/lib/policy/read-policy";

const read = (text: string | Buffer) =>
  readPolicy({ name: "p.yaml", bytes: Buffer.from(text) }).actionTypes;
/** A file with one type, whose settings start on line 3. */
const typeWith = (...lines: string[]) =>
  ["actionTypes:", "  - type: t", ...lines.map((line) => `    ${line}`)].join("\n");
/** A file with one rule that allows, whose settings start on line 5. */
const ruleWith = (...lines: string[]) =>
  [
    "rules:",
    "  - name: r",
    ...["effect: allow", "expires: 2030-01-01", ...lines].map((line) => `    ${line}`),
  ].join("\n");
const fieldWith = (settings: string) => typeWith("fields:", `  params.a: { ${settings} }`);
const requiring = (condition: string) => typeWith(`requires: [{ field: params.a, ${condition} }]`);

test.each(
  [
    [
      typeWith("consequense: Hi"),
      "3: t > consequense: This key is unknown. Remove it, or use one of type, owner, consequence",
    ],
    [fieldWith("secrett: true"), "4: t > fields > params.a > secrett: This key is unknown"],
    [ruleWith("unles: []"), "5: r > unles: This key is unknown"],
    [
      ruleWith(`when: [{ field: params.to, op: domain, value: "@example.com" }]`),
      "Give one domain",
    ],
    [ruleWith().replace("name: r", `name: "\\e[31m"`), "2: rules > item 1 > name: Use up to"],
    [ruleWith("when:"), "5: r > when: This has no value"],
    [ruleWith("agent:"), "5: r > agent: This has no value"],
    [ruleWith("agent: []"), "5: r > agent: This is empty"],
    [ruleWith("type: a.b, a.c"), "5: r > type: Give one name"],
    [ruleWith("type: *.export"), /5: .*put it in quotes/],
    [ruleWith("budget:", "  uses: 5", "  par: 24h"), "7: r > budget > par: This key is unknown"],
    [
      ruleWith("budget: { field: params.a, limit: $200 }"),
      "5: r > budget > limit: Give a plain number",
    ],
    [
      ruleWith("budget: { field: params.a, limit: 1,000 }"),
      "5: r > budget > 000: This key is unknown",
    ],
    [ruleWith("budget: { limit: 200 }"), "5: r > budget > limit: A sum needs both"],
    [ruleWith("budget: { per: 24h }"), "5: r > budget > uses: Give a number of uses"],
    [ruleWith("stopAfter: { failures: 0 }"), "5: r > stopAfter > failures: Give a whole number"],
    [ruleWith("enabled: no"), "5: r > enabled: Give true or false"],
    [ruleWith().replace("2030-01-01", "01/02/2030"), "4: r > expires: Give a date such as"],
    [ruleWith().replace("2030-01-01", "2030-02-30"), "4: r > expires: Give a date such as"],
    [
      ruleWith().replace("2030-01-01", "2030-01-01T09:00:00"),
      "4: r > expires: Give a date such as",
    ],
    [
      ruleWith().replace("expires: 2030-01-01", ""),
      "2: r > expires: A rule that allows must expire",
    ],
    [
      ruleWith("budget: { uses: 1 }").replace("allow", "deny"),
      "5: r > budget: budget is for a rule that allows",
    ],
    [
      `${ruleWith()}\n  - { name: r, effect: ask }`,
      "5: r > name: This name is also listed on line 2",
    ],
    ["actiontypes: []", "1: actiontypes: This key is unknown"],
    ["routes:\n  - { name: r }", "2: r > team: Say who decides"],
    [
      "routes:\n  - { name: r, team: t, stepUp: true, allowRules: true }",
      "2: r > allowRules: A rule would grant with no passkey",
    ],
    [
      "routes:\n  - { name: r, team: t, allowFreshSignIn: true }",
      "2: r > allowFreshSignIn: This is for a route with step-up",
    ],
    ["routes:\n  - { name: r, team: t, remindEvery: 14m }", "2: r > remindEvery: Give at least 15"],
    ["routes:\n  - { name: r, team: t, remindEvery: 8d }", "2: r > remindEvery: Give at most 7"],
    [
      "routes:\n  - { name: r, person: a@example.com, approvals: 2 }",
      "2: r > approvals: One person can give only one",
    ],
    ["", "1: This is not a policy"],
    ["```yaml\nactionTypes: []\n```", "1: This line is a Markdown fence"],
    ['// Ours\n{\n"actionTypes": []}', "1: A comment starts with #"],
    ["actionTypes:\n  - type:\u00a0t\n    impact: read", "2: This line has a no-break space"],
    ["- type: t", "1: This is not a policy"],
    ["actionTypes:\n  - impact: read", "2: actionTypes > item 1 > type: This has no value"],
    [`${typeWith()}\n  - type: t`, "3: t > type: This type is also listed on line 2"],
    [typeWith("impact: read", "impact: read"), "4: This key appears twice"],
    ["actionTypes: []\n---\nactionTypes: []", "2: A second document"],
    ["actionTypes:\n\t- type: t", "2: This line is indented with a tab"],
    [typeWith("consequence: {params.a} goes"), /3: .*put text in quotes/],
    [typeWith("consequence: Refund order #{target.id}"), /3: .*consequence: YAML drops everything/],
    [typeWith("recovery: !!binary aGk="), "3: Unresolved tag"],
    [typeWith("schema: &loop { items: *loop }"), /3: .*must refer to an anchor/],
    [typeWith("grantFor: 15"), "3: t > grantFor: Give a whole number and its unit"],
    [typeWith("grantFor: 25h"), "3: t > grantFor: Give at most a day"],
    [typeWith("consequence: Pay {amount}"), "3: t > consequence: {amount} is not a placeholder"],
    [typeWith("schema: { type: thing }"), "3: t > schema: This JSON Schema cannot be used"],
    [
      typeWith("schema: { const: 1234567890123456789 }"),
      /3: .*const: 1234567890123456789 would be read as/,
    ],
    [typeWith("schema: { enum: [007] }"), "007 would be read as 7"],
    [
      typeWith(`schema: { description: ${"x".repeat(200_000)} }`),
      "2: t: This action type has more than",
    ],
    [typeWith("fields: { amount: {} }"), "3: t > fields > amount: Name a field by a path"],
    [requiring("op: eq, value: 0x1F"), "0x1F would be read as 31"],
    [requiring("op: lte, value: .inf"), ".inf would be read as Infinity"],
    [
      requiring("op: lte, value: lots"),
      "3: t > requires > item 1 > value: lte takes a plain number",
    ],
    [requiring("op: matches, value: '(?=a)'"), "not an RE2 pattern"],
    [fieldWith("secret: yes"), "4: t > fields > params.a > secret: Give true or false"],
    [fieldWith("show: money"), "4: t > fields > params.a > currency: Money needs a currency"],
    [fieldWith("change: recheck"), "change: A recheck needs within or while"],
    [fieldWith("narrow: lower, secret: false, change: label"), "narrow: Only a material field"],
    [
      `${fieldWith("change: label")}\n    doesNot: Keep {params.a}`,
      "5: t > doesNot: params.a is a label",
    ],
    [
      `${fieldWith("secret: true")}\n    consequence: Use {params.a}`,
      "5: t > consequence: params.a is secret",
    ],
    [Buffer.from(`\ufeff${typeWith()}`, "utf16le"), "p.yaml is not UTF-8 text"],
  ].map(([text, message]) => ({ text, message })),
)("a mistake is named: $message", ({ text, message }) => {
  expect(() => read(text)).toThrow(message);
});

test("every mistake is listed at once, in the file's order", () => {
  expect(() => read(typeWith("grantFor: soon", "impact: none"))).toThrow(
    /^p.yaml:3: .*\np.yaml:4: .*\nNothing was changed.$/,
  );
});

test.each([
  ["50.10", "50.10"],
  ["1234567890123456789", "1234567890123456789"],
  ["007", "007"],
  ["400", 400],
  ["0.1", 0.1],
  ["NO", "NO"],
  ["2030-01-01", "2030-01-01"],
])("the value %s is kept as written", (written, value) => {
  const text = requiring(`op: eq, value: ${written}`);
  for (const start of ["", "%YAML 1.1\n---\n"])
    expect(read(start + text)[0].requires[0].value).toBe(value);
});

test("a policy's version is text, and a schema's exact numbers stay numbers", () => {
  for (const version of ["3.10", "3"])
    expect(read(typeWith(`policy: { name: P, version: ${version} }`))[0].policy.version).toBe(
      version,
    );
  expect(read(typeWith("schema: { maximum: 50.10 }"))[0].schema).toEqual({ maximum: 50.1 });
});

test("the ways of saving one policy give one result", () => {
  const expected = [{ type: "t", impact: "read" }];
  for (const text of [
    `\ufeff${typeWith("impact: read").replaceAll("\n", "\r\n")}`,
    `---\n${typeWith("impact: read # only")}\nrules: []\nroutes:\n`,
    typeWith("impact: read").replaceAll("\n", "\r"),
    typeWith("<<: { impact: read }"),
    JSON.stringify({ actionTypes: expected }, null, "\t"),
  ]) {
    expect(read(text)).toEqual(expected);
  }
});

test("a rule's name and counts are the same however they were typed", () => {
  const rulesIn = (name, uses) =>
    readPolicy({
      name: "p",
      bytes: Buffer.from(ruleWith(`budget: { uses: ${uses} }`).replace("name: r", `name: ${name}`)),
    }).rules;
  for (const uses of ["20", "20.0", '"20"']) {
    expect(rulesIn("café".normalize("NFD"), uses)).toMatchObject([
      { name: "café", budget: { uses: 20 } },
    ]);
  }
});
