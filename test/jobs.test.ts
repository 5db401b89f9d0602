import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { startJobs } from "@/server/jobs";
import { query } from "./database";
import { travel } from "./fixtures";
import { refundOf, test } from "./notification-fixtures";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

test("jobs go on after one has ended while the database was away", async ({
  gate,
  agent,
  receiver,
  connect,
}) => {
  const url = new URL(gate.databaseUrl);
  const name = url.pathname.slice(1);
  const administer = (sql) => query(Object.assign(url, { pathname: "postgres" }).href, sql);
  await connect(receiver);
  let answer;
  receiver.next.push(new Promise((resolve) => (answer = resolve)));
  const jobs = await startJobs();
  try {
    await agent.propose(refundOf(1));
    await eventually(() => expect(receiver.requests).toHaveLength(1));

    await administer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
    await administer(
      `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`,
    );
    answer([204]);
    await sleep(2500);
    await administer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);

    // Past the lease that the lost job held on the channel.
    await travel(0.1);
    const { id } = await agent.propose(refundOf(2));
    await eventually(() => expect(receiver.calls.map(({ data }) => data.id)).toContain(id));
  } finally {
    await jobs.stop();
  }
});
