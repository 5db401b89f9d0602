import { setFlagsFromString } from "node:v8";

let running = 0;

/**
 * For a pass over all of history. Where memory is plentiful, V8 lets garbage grow to three times
 * what is alive before collecting it. Until the pass ends, it collects at a third.
 */
export async function* frugally<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  if (running++ === 0) setFlagsFromString("--heap-growing-percent=33");
  try {
    yield* items;
  } finally {
    if (--running === 0) setFlagsFromString("--heap-growing-percent=0");
  }
}
