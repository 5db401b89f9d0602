import { AsyncLocalStorage } from "node:async_hooks";
import { pino, type Logger } from "pino";

export interface RequestInHand {
  id: string;
  /** A pattern of ours and never the path, which a caller wrote. */
  route: string;
  /** A connection or a timer can outlive the request that made it. */
  over?: boolean;
}

// lib/ is loaded twice, by the server and by Next.js, and both must see the same request.
const slot = Symbol.for("countersign.request");
const holder = globalThis as { [slot]?: AsyncLocalStorage<RequestInHand> };
export const currentRequest = (holder[slot] ??= new AsyncLocalStorage<RequestInHand>());

/** How an internal error begins, so that whoever meets it can point to its line in the log. */
export function failedSeeLog(): string {
  const request = currentRequest.getStore();
  return `Countersign failed, and its log says where${request ? ` (request ${request.id})` : ""}.`;
}

/**
 * An error's kind and where it arose. Messages from PostgreSQL and Prisma can quote the values in
 * a query, so only the system's own messages (a refused connection, a full disk) are kept.
 */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, code, syscall, message, stack = "" } = error as NodeJS.ErrnoException;
  // A stack begins with the message as it first was, and libraries rewrite messages.
  const frames = stack
    .replace(message, "")
    .match(/^ +at .*/gm)
    ?.join("\n")
    .trim();
  return { type: name, code, message: syscall ? message : undefined, frames };
}

export function createLog(level = "info"): Logger {
  return pino(
    {
      level,
      serializers: { err: describeError },
      mixin: () => {
        const request = currentRequest.getStore();
        return request && !request.over ? { requestId: request.id } : {};
      },
    },
    process.stderr,
  );
}
