import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { isObject } from "@/lib/gate/json";
import { Fault } from "@/lib/platform/fault";
import {
  decodeJson,
  describeFlaw,
  flawsIn,
  parseExactly,
  type Flaw,
} from "@/lib/platform/exact-json";

const mebibyte = 1024 * 1024;
const largestBody = 4 * mebibyte;
/** An outcome is recorded even when its result is too large to keep. */
const largestOutcomeBody = 32 * mebibyte;

export async function readBytes(request: IncomingMessage, limit = largestBody): Promise<Buffer> {
  const tooLarge = (): Fault =>
    new Fault(
      "too_large",
      `The body is over ${limit / mebibyte} MiB. Send less: name a large file by its hash.`,
    );
  if (Number(request.headers["content-length"]) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limit) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A proxy that is still sending when a refusal closes the connection reports a 502 in its place. */
export async function discardRest(request: IncomingMessage): Promise<void> {
  if (request.complete) return;
  await finished(request.resume(), { signal: AbortSignal.timeout(1000) }).catch(() => undefined);
}

export async function readBody(request: IncomingMessage): Promise<unknown> {
  return parseExactly(await readBytes(request));
}

const isInResult = ({ path }: Flaw): boolean =>
  path[0] === "result" || (path[0] === "items" && path[2] === "result");

/** As `readBody`, but results that cannot be kept exactly are left out instead of refused. */
export async function readOutcomeBody(request: IncomingMessage): Promise<unknown> {
  const bytes = await readBytes(request, largestOutcomeBody);
  const { value, text } = decodeJson(bytes);
  let resultOmitted = bytes.length > largestBody ? "The result is over 4 MiB." : undefined;
  if (!isUtf8(bytes)) resultOmitted = "The result is not UTF-8.";
  for (const flaw of flawsIn(text)) {
    if (!isInResult(flaw)) throw new Fault("invalid_input", describeFlaw(flaw));
    resultOmitted ??= describeFlaw(flaw);
  }
  if (!resultOmitted || !isObject(value)) return value;
  for (const holder of [value, ...(Array.isArray(value.items) ? value.items : [])]) {
    if (isObject(holder)) delete holder.result;
  }
  return { ...value, resultOmitted };
}
