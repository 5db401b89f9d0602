import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { newPerson, sql, test } from "./fixtures";
import { countersign, scratchFolder } from "./launcher-process";

const manual = await readFile(join(import.meta.dirname, "../docs/action-types.md"), "utf8");
const [refund, credit] = [...manual.matchAll(/```yaml\n([^`]+)```/g)].map(([, text]) => text);

const [rules] = (await readFile(join(import.meta.dirname, "../docs/rules.md"), "utf8"))
  .split("```yaml\n")[1]
  .split("```");

function policy(...args: string[]) {
  const settings = {
    DATABASE_URL: runtime().config.databaseUrl,
    COUNTERSIGN_SECRET: "s".repeat(32),
  };
  return countersign(["policy", ...args], settings);
}

async function apply(text: string | Buffer, ...flags: string[]) {
  const file = join(await scratchFolder(), "policy.yaml");
  await writeFile(file, text);
  const result = await policy("apply", file, ...flags);
  return { ...result, stderr: result.stderr.replaceAll(file, "policy.yaml") };
}

const stored = () => sql("SELECT type, version FROM action_types ORDER BY type, version");

test("the manual's examples apply, add and update by name, and govern the next proposal", async ({
  agent,
}) => {
  expect(await apply(refund)).toMatchObject({
    code: 0,
    stdout: "billing.refund: added (version 1)\n",
  });
  expect((await apply(credit)).stdout).toBe("billing.credit: added (version 1)\n");
  expect((await apply(refund.replace("4h", "2h"))).stdout).toBe(
    "billing.refund: updated (version 2)\n",
  );

  expect(await stored()).toHaveLength(3);
  expect(
    await sql(`SELECT 1 FROM events WHERE type = 'action_type.saved' AND "actorKind" = 'operator'`),
  ).toHaveLength(3);
  expect((await agent.propose({ facts: { refunded: true } })).status).toBe("denied");
});

test("a dry run shows the difference and stores nothing", async () => {
  await apply(refund);
  const changed = refund.replace("4h", "2h") + credit.replace("actionTypes:\n", "");
  const { code, stdout } = await apply(changed, "--dry-run");

  expect(code).toBe(0);
  expect(stdout).toContain("billing.refund: would be updated (version 2)");
  expect(stdout).toContain("  -reviewWithin: 4h\n  +reviewWithin: 2h\n");
  expect(stdout).toContain("billing.credit: would be added (version 1)\n  +type: billing.credit");
  expect(await stored()).toEqual([{ type: "billing.refund", version: 1 }]);
});

test("an export applies as unchanged, in both formats, even after an owner has left", async () => {
  const { email } = await newPerson("owner", ["owner"], ["finance"]);
  await apply(`${refund}
  - type: "007"
    owner: ${email}
    recovery: "First: call #12.\\n\\n  Then wait."
    policy: { name: Refunds, version: 3.10 }
    requires: [{ field: params.id, op: in, value: [1234567890123456789, 50.10, "true", null, 5] }]
    schema: { properties: { big: { maximum: 1e21 }, "10": { const: "0x10" } } }
  - { type: team.owned, owner: finance }
`);
  await disablePerson(operator, email);

  for (const flags of [[], ["--json"]]) {
    const { stdout } = await policy("export", ...flags);
    for (const kept of ["3.10", "1234567890123456789", "50.10", email, "finance"])
      expect(stdout).toContain(kept);
    expect((await apply(stdout)).stdout.match(/: unchanged/g)).toHaveLength(3);
  }
  expect((await apply(`actionTypes: [{ type: other, owner: ${email} }]`)).stderr).toContain(
    "neither an active person",
  );
});

test("a refusal from the database names its line, in a dry run too, and nothing is applied", async ({
  agent,
}) => {
  await agent.propose({ action: { type: "chat.post", params: { room: "ops" } } });
  for (const flags of [["--dry-run"], []]) {
    for (const [setting, message] of [
      ["owner: nobody@example.com", "owner: The owner nobody@example.com is neither"],
      ["identity: [params.room]", "identity: The identity of chat.post cannot change"],
    ]) {
      const text = `actionTypes:\n  - type: fine\n  - type: chat.post\n    ${setting}\n`;
      const { code, stderr } = await apply(text, ...flags);
      expect([code, stderr]).toEqual([
        1,
        expect.stringContaining(`policy.yaml:4: chat.post > ${message}`),
      ]);
    }
  }
  expect(await stored()).toEqual([]);
});

test("a mistake is told as the manual shows", async () => {
  const { code, stderr } = await apply(refund.replace("impact: irreversible", "impact: final"));
  expect(code).toBe(1);
  expect(manual).toContain(`\`\`\`\n${stderr}\`\`\``);
});

test("a file is taken up to the size limit, and one that is larger or missing is named", async () => {
  const padded = (bytes: number) => `${refund}#`.padEnd(bytes, " ");
  expect((await apply(padded(4 * 2 ** 20))).code).toBe(0);
  expect((await apply(padded(4 * 2 ** 20 + 1))).stderr).toContain("larger than 4 MiB");
  expect((await policy("apply", "absent.yaml")).stderr).toContain("absent.yaml cannot be read");
});

test("the manual's rules apply, govern the next proposal, and export as they were", async ({
  agent,
}) => {
  await newPerson("owner", ["owner"]);
  const dry = await apply(refund + rules, "--dry-run");
  expect(dry.stdout).toContain(
    "rule small-refunds: would be added (version 1)\n  +name: small-refunds",
  );
  const facts = { refunded: false, disputed: false, paid: "25.00" };
  expect((await agent.propose({ facts, key: "before" })).status).toBe("pending");

  expect((await apply(refund + rules)).stdout).toContain("rule no-exports: added (version 1)");
  expect((await agent.propose({ facts, key: "after" })).status).toBe("approved");
  expect((await agent.propose({ action: { type: "contacts.export", params: {} } })).status).toBe(
    "denied",
  );

  await setRuleEnabled(operator, "small-refunds", false);
  expect((await apply(rules)).stdout).toContain(
    "small-refunds: unchanged (version 2), but it is disabled",
  );
  for (const flags of [[], ["--json"]]) {
    const { stdout } = await policy("export", ...flags);
    expect(stdout).toMatch(/enabled"?: false/);
    expect((await apply(stdout)).stdout.match(/: unchanged/g)).toHaveLength(3);
  }
  await apply(rules.replace("effect: allow", "effect: allow\n    enabled: true"));
  expect((await agent.propose({ facts, key: "again" })).status).toBe("approved");
});

test("a rule that does not fit names its line, and takes the file's types back with it", async ({
  agent: _,
}) => {
  await newPerson("owner", ["owner"]);
  await newPerson("plain", ["reviewer"]);
  const lineOf = (text) =>
    (refund + rules).split("\n").findIndex((line) => line.includes(text)) + 1;
  const cases = [
    ["agent: support", "agent: suport", "agent: No agent is named suport"],
    ["owner: owner@", "owner: nobody@", "owner: The owner nobody@example.com is neither"],
    ["owner: owner@", "owner: plain@", "owner: Its owner must be an active person with the owner"],
    ["field: facts.disputed", "field: params.label", "unless > item 1: params.label is a label"],
    [
      "reviewEvery: 30d",
      "unusual: { field: params.size, times: 2 }",
      "unusual > field: Approved amounts are kept only",
    ],
    [
      "params.currency, op: eq",
      "params.region, op: eq",
      "when: A limit on params.amount needs its currency",
      "    when:",
    ],
  ];
  for (const [old, changed, message, place = old] of cases) {
    const { code, stderr } = await apply(refund + rules.replace(old, changed));
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`policy.yaml:${lineOf(place)}: small-refunds > ${message}`),
    ]);
  }
  expect([await stored(), await sql("SELECT 1 FROM rules")]).toEqual([[], []]);
});

test("applying names a misspelt type, and the rules that the file leaves in force", async ({
  agent: _,
}) => {
  await newPerson("owner", ["owner"]);
  const described = `${refund}  - type: contacts.export\n`;
  expect((await apply(described + rules)).stderr).toBe("");
  const { stderr } = await apply(
    rules.replace("small-refunds", "tiny-refunds").replace("*.export", "*.exprot"),
    "--dry-run",
  );
  expect(stderr).toContain(
    "no-exports is about the type *.exprot, which fits no described action type",
  );
  expect(stderr).toContain("not in the file, and stay in force: small-refunds.");
});
