import { Logger, parseCronItems, run, type Runner } from "graphile-worker";
import { removeExpiredSignIns } from "@/lib/people/sessions";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";

/** Jobs keep the records tidy. No guarantee waits for one. */
const jobs = {
  catch_up_overdue: { match: "* * * * *", work: catchUpOverdue },
  remove_expired_sign_ins: { match: "17 * * * *", work: removeExpiredSignIns },
};

export function startJobs(): Promise<Runner> {
  const { pool, log } = runtime();
  const named = Object.entries(jobs);
  return run({
    pgPool: pool,
    concurrency: 2,
    noHandleSignals: true,
    taskList: Object.fromEntries(named.map(([task, { work }]) => [task, () => work()])),
    parsedCronItems: parseCronItems(
      named.map(([task, { match }]) => ({ task, match, options: { maxAttempts: 1 } })),
    ),
    // The worker's own messages quote errors, which can quote content.
    logger: new Logger(({ taskIdentifier }) => (level, _message, meta) => {
      if ((level as string) === "error")
        log.error({ job: taskIdentifier, err: meta?.error }, "A job failed");
    }),
  });
}
