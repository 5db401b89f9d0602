import { currentViewer } from "@/app/_server/viewer";
import { addressesOf } from "@/lib/gate/authority";
import { runtime } from "@/lib/platform/runtime";
import { inboxTopic } from "@/lib/proposals/change";

/** Server-sent events that say only "look again". The look is what checks the session. */
export async function GET(): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response(null, { status: 401 });
  let stop = (): void => undefined;
  const events = new ReadableStream<Uint8Array>({
    start(stream) {
      const tell = (): void => {
        if (runtime().draining) {
          stop();
          stream.close();
        } else if ((stream.desiredSize ?? 0) > 0) {
          stream.enqueue(Buffer.from("retry: 1000\ndata: changed\n\n"));
        }
      };
      const listeners = addressesOf(viewer).map((to) => runtime().signals.on(inboxTopic(to), tell));
      // Also on a timer: signals can be lost, and proxies close what is quiet.
      const timer = setInterval(tell, 20_000);
      stop = () => {
        clearInterval(timer);
        for (const stopListening of listeners) stopListening();
      };
      tell();
    },
    cancel: () => stop(),
  });
  return new Response(events, {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
