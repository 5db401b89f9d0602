import { expect } from "vitest";
import { readFilter } from "@/lib/history/filter";
import { listHistory } from "@/lib/history/list-history";
import { sentenceOf } from "@/lib/notifications/message";
import { loadPacket } from "@/lib/packet/packet";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { describeType, test } from "./fixtures";

const secret = { secret: true };
const amount = { "params.amount": { narrow: "lower" } };
const first = { type: "pay", consequence: "Pay {params.amount} to {params.to}.", fields: amount };

test.for([
  ["described", first, "Pay 4 to (secret)."],
  ["undescribed", undefined, "Run pay, to (secret)"],
])(
  "a field made secret later leaves the lists, messages and searches of a type that was %s",
  async ([, before, masked], { agent, reviewer }) => {
    if (before) await describeType(before);
    const params = { amount: "5", to: "zebra", memo: "unquoted" };
    const proposal = await agent.propose({ action: { type: "pay", params } });
    await (before ? reviewer.narrow : reviewer.approve)(proposal, {
      lower: { "params.amount": "4" },
    });
    const sentences = ({ rows }) => rows.map(({ sentence }) => sentence);
    const found = async (q) => [
      ...sentences(await loadInbox(reviewer, inboxFilter.parse({ view: "granted", q }))),
      ...sentences(await listHistory(reviewer, readFilter(new URLSearchParams({ q })))),
    ];
    const describe = (fields) => describeType({ type: "pay", fields: { ...amount, ...fields } });

    await describe({ "params.memo": secret });
    expect(await found("zebra")).toEqual(Array(2).fill(expect.stringContaining("zebra")));

    await describe({ "params.memo": secret, "params.to": secret });
    expect(await found("zebra")).toEqual([]);
    expect(await found("pay")).toEqual([masked, masked]);
    expect(await sentenceOf(proposal.id)).toBe(masked);
  },
);

test("a fact made secret later leaves the account of how it changed", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose({ facts: { pin: "zebra-1" } });
  await reviewer.approve(proposal);
  await agent.redeem(proposal, { facts: { pin: "zebra-2" } });
  const shown = async () => JSON.stringify(await loadPacket(reviewer, proposal.id));
  expect(await shown()).toContain("zebra-2");
  await describeType({ type: proposal.action.type, fields: { "facts.pin": secret } });
  expect(await shown()).not.toContain("zebra");
});
