import { expect } from "vitest";
import { pendingProposal } from "./agent-programs";
import { denied, test as base } from "./hook-host";
import { withConnectors } from "./sdk-connector-fixtures";

const test = base.extend(withConnectors);

test("a call that a connector ran is stopped, and the model is told why", async ({
  host,
  takeOver,
  reviewer,
  shop,
}) => {
  await takeOver("claude-code.command", "command", "development");
  const answer = host.use("Bash", { command: "echo refund" });
  await reviewer.approve(await pendingProposal());

  expect(await answer).toMatchObject(denied(/has been done.*refund-1.*stopped only so that/s));
  expect([host.runs, (await shop.refunds()).length]).toEqual([[], 1]);
});
