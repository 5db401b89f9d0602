/** An expected failure. Its message names the cause and the next step, and is safe to show. */
export class Fault extends Error {
  override readonly name = "Fault";

  constructor(
    readonly code: string,
    message: string,
    /** More for a program to act on. The API adds it to the problem. */
    readonly extra: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** By name, because lib/ is loaded twice and `instanceof` fails across the copies. */
export function isFault(error: unknown): error is Fault {
  return error instanceof Error && error.name === "Fault";
}
