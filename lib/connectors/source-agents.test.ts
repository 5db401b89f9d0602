import { expect, test } from "vitest";
import { agentsIn, withAgents } from "./source-agents";

test.for([
  ["agents: [a, b] # who", ["a", "b"], 'agents: ["*", "7"] # who'],
  ["agents:\n- a\n- 12", ["a", "12"], 'agents: ["*", "7"]'],
  ["agents: a", ["a"], 'agents: ["*", "7"]'],
  ["agents:", [], 'agents: ["*", "7"]'],
])("picking agents in %j changes nothing else", ([before, named, after]) => {
  const within = (line) => `type: x # kept\n${line}\nurl:   y\n`;
  expect(agentsIn(within(before))).toEqual(named);
  expect(withAgents(within(before), ["*", "7"])).toBe(within(after));
});
