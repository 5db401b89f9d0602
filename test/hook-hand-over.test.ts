import { expect, vi } from "vitest";
import { handOver } from "@/sdk/src/tool-report";
import { runOutOfTime } from "./fixtures";
import { test } from "./sdk-fixtures";

test("a tool that hands over leaves its execution open for a later report", async ({
  countersign,
  agent,
  approved,
}) => {
  const run = vi.fn(handOver);
  const flush = countersign.guard("cache.flush", { run });

  const { status, handedOver, proposal } = await flush({ region: "eu" }, approved);
  expect(status).toBe("executing");
  expect(await agent.get(proposal)).toMatchObject({ status: "executing" });

  const repeated = await flush({ region: "eu" }, { waitSeconds: 0 });
  expect(repeated.status).toBe("executing");
  expect(repeated.handedOver).toBeUndefined();
  expect(run).toHaveBeenCalledOnce();

  await countersign.report(handedOver.id, { status: "succeeded" });
  expect(await agent.get(proposal)).toMatchObject({ status: "succeeded" });
});

test("an execution that is handed over and never reported becomes unknown", async ({
  countersign,
  agent,
  approved,
}) => {
  const { proposal } = await countersign.guard("cache.flush", { run: handOver })({}, approved);
  await runOutOfTime(proposal);

  expect(await agent.get(proposal)).toMatchObject({ status: "unknown" });
});
