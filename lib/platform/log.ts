import { pino, type Logger } from "pino";

/**
 * An error's kind and where it arose. Messages from PostgreSQL and Prisma can quote the values in
 * a query, so only the system's own messages (a refused connection, a full disk) are kept.
 */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, code, syscall, message, stack = "" } = error as NodeJS.ErrnoException;
  const frames = stack.slice(stack.indexOf(message) + message.length).trim();
  return { type: name, code, message: syscall ? message : undefined, frames };
}

export function createLog(): Logger {
  return pino({ serializers: { err: describeError } }, process.stderr);
}
