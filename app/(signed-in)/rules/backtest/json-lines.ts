import { runtime } from "@/lib/platform/runtime";

/** Sends each value as it comes. The work goes on only while somebody is reading. */
export function jsonLines(values: AsyncGenerator): Response {
  let isRead = true;
  const lines = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const next = await values.next().catch((err: unknown) => {
        runtime().log.error({ err }, "A streamed answer failed");
      });
      if (!isRead) return;
      if (!next || next.done) stream.close();
      else stream.enqueue(Buffer.from(`${JSON.stringify(next.value)}\n`));
    },
    async cancel() {
      isRead = false;
      await values.return(undefined);
    },
  });
  return new Response(lines, {
    headers: {
      "content-type": "application/x-ndjson",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
