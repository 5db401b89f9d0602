import { expect } from "vitest";
import { loadPacket } from "@/lib/packet/packet";
import { operator } from "@/lib/platform/audit";
import { applyPolicy } from "@/lib/policy/apply-policy";
import { examplesIn } from "./agent-programs";
import { describeType, newPerson, test, travel } from "./fixtures";
import { refundOf, refundType } from "./rule-fixtures";

test("the manual's route takes two people in finance, or a director after four hours", async ({
  agent,
}) => {
  await describeType(refundType);
  const first = await newPerson("first", ["reviewer"], ["finance"]);
  await newPerson("second", ["reviewer"], ["finance"]);
  const director = await newPerson("director", ["reviewer"], ["directors"]);
  const [example] = await examplesIn("routes.md", "yaml");
  const applied = await applyPolicy(operator, { name: "routes.md", bytes: Buffer.from(example) });
  expect(applied.cautions).toEqual([]);

  const proposal = await agent.propose(refundOf("501"));
  expect(await first.approve(proposal)).toBe("pending");
  await expect(director.approve(proposal)).rejects.toThrow("not yours to see");

  await travel(4.1);
  const { deciders, timeline } = await loadPacket(first, proposal.id);
  expect(deciders.progress).toMatchObject([
    { asked: ["finance", "directors"], approvedBy: ["first"], escalation: { reached: true } },
  ]);
  expect(timeline.at(-1)).toMatchObject({ type: "proposal.rerouted", code: "escalated" });
  expect(await director.approve(proposal)).toBe("approved");
});
