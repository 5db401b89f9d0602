import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, parseCronItems, run, type Runner } from "graphile-worker";
import { dispatchDue, dispatchesDone, removeEndedDispatches } from "@/lib/connectors/dispatch";
import { eraseDue } from "@/lib/history/erasure/retention";
import { verifyDaily } from "@/lib/history/verify-database";
import { sendCheckpoints } from "@/lib/notifications/checkpoints";
import { notify } from "@/lib/notifications/deliver";
import { removeOldDeliveries } from "@/lib/notifications/log";
import { remind } from "@/lib/notifications/reminders";
import { removeExpiredSignIns } from "@/lib/people/sessions";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { drawSpotChecks } from "@/lib/proposals/spot-checks";
import { followEvents } from "./follow-events";

const eachMinute = "* * * * *";

/**
 * No guarantee waits for a job, and what a job has to do is in our own tables, since a crashed
 * worker's job stays locked for hours. Each runs at the start, on its schedule, at the signal
 * `job:NAME`, and at the time that it returns.
 */
const jobs: Record<string, { match: string; work: () => Promise<unknown> }> = {
  catch_up_overdue: { match: eachMinute, work: catchUpOverdue },
  dispatch: { match: eachMinute, work: dispatchDue },
  notify: { match: eachMinute, work: notify },
  remind: { match: eachMinute, work: remind },
  send_checkpoints: { match: "41 * * * *", work: sendCheckpoints },
  verify_log: { match: "47 * * * *", work: verifyDaily },
  draw_spot_checks: { match: "*/5 * * * *", work: drawSpotChecks },
  erase_due: { match: "11 * * * *", work: eraseDue },
  remove_expired_sign_ins: { match: "17 * * * *", work: removeExpiredSignIns },
  remove_ended_dispatches: { match: "29 * * * *", work: removeEndedDispatches },
  remove_old_deliveries: { match: "23 * * * *", work: removeOldDeliveries },
};

/** However many calls come while one is under way, one more follows it. */
function coalesced(work: () => Promise<unknown>): () => void {
  let last: Promise<unknown> = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    last = last.then(() => {
      waiting = false;
      return work();
    });
  };
}

const named = Object.entries(jobs);

function startRunner(): Promise<Runner> {
  const { pool, log } = runtime();
  return run({
    pgPool: pool,
    // Each channel that hangs can hold a worker until its timeout.
    concurrency: 10,
    noHandleSignals: true,
    // Unbatched, a job that ends while the database is away leaves a rejection that ends the process.
    preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
    taskList: Object.fromEntries(
      named.map(([task, { work }]) => [
        task,
        async (_, helpers) => {
          // The worker stores an error's message, which could quote content that is later erased.
          const next = await work().catch((cause: unknown) => {
            throw new Error("The log says why.", { cause });
          });
          if (!(next instanceof Date)) return;
          // To the second, so that a busy hour leaves one job for each and not one for every run.
          const second = Math.ceil(next.getTime() / 1000);
          await helpers.addJob(
            task,
            {},
            { runAt: new Date(second * 1000), maxAttempts: 1, jobKey: `${task} ${second}` },
          );
        },
      ]),
    ),
    parsedCronItems: parseCronItems(
      named.map(([task, { match }]) => ({ task, match, options: { maxAttempts: 1 } })),
    ),
    // The worker's own messages quote errors, which can quote content.
    logger: new Logger(({ taskIdentifier }) => (level, _message, meta) => {
      if ((level as string) !== "error") return;
      const err = meta?.error instanceof Error ? (meta.error.cause ?? meta.error) : meta?.error;
      log.error({ job: taskIdentifier, err }, "A job failed");
    }),
  });
}

export async function startJobs(): Promise<{ stop(): Promise<void> }> {
  const { log, signals } = runtime();
  const stopping = new AbortController();
  let runner = await startRunner();
  const listeners = named.map(([task]) =>
    signals.on(
      `job:${task}`,
      coalesced(() =>
        runner
          .addJob(task, {}, { maxAttempts: 1, jobKey: task })
          .catch((err: unknown) => log.warn({ err, job: task }, "Could not start a job early")),
      ),
    ),
  );

  /** A runner that loses the database stops for good, so another takes its place. */
  async function keepRunning(): Promise<void> {
    const stopped = once(stopping.signal, "abort");
    for (;;) {
      for (const [task] of named) signals.send(`job:${task}`);
      await Promise.race([runner.promise.catch(() => undefined), stopped]);
      await runner.stop().catch(() => undefined);
      for (const last = runner; runner === last;) {
        if (!(await sleep(1000, true, stopping).catch(() => false))) return;
        runner = await startRunner().catch(() => last);
      }
    }
  }

  const [running, following] = [keepRunning(), followEvents()];
  return {
    async stop() {
      for (const stopListening of listeners) stopListening();
      stopping.abort();
      await Promise.all([running, following.stop()]);
      await dispatchesDone();
    },
  };
}
