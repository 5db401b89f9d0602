import type { Api } from "./api.js";
import { CountersignError } from "./error.js";

/**
 * Renews an execution's lease until the work ends. A lost lease does not stop the work: the
 * execution is then unknown, and the late report settles it.
 */
export async function withLease<Result>(
  api: Api,
  lease: { executionId: string; seconds: number },
  work: () => Promise<Result>,
): Promise<Result> {
  const interval = (lease.seconds * 1000) / 3;
  const ended = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  function renewIn(delay: number): void {
    if (!ended.signal.aborted) timer = setTimeout(() => void renew(), delay).unref();
  }

  async function renew(): Promise<void> {
    try {
      await api.renew(lease.executionId, ended.signal);
      renewIn(interval);
    } catch (error) {
      const lost = error instanceof CountersignError && error.status === 409;
      if (!lost) renewIn(Math.min(interval / 4, 1000));
    }
  }

  renewIn(interval);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    ended.abort();
  }
}
