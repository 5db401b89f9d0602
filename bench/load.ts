const roundMilliseconds = 3000;

/** Each caller makes one call after another for a round. Gives the calls a second, of them all. */
export async function callsPerSecond(callers: (() => Promise<void>)[]): Promise<number> {
  const start = performance.now();
  let calls = 0;
  await Promise.all(
    callers.map(async (call) => {
      for (; performance.now() - start < roundMilliseconds; calls++) await call();
    }),
  );
  return calls / ((performance.now() - start) / 1000);
}
