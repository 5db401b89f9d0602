import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { createApi, isApiPath } from "./api/app";
import { observe } from "./observe";

const drainSeconds = 10;

export interface Listening {
  port: number;
  /** Takes no new connections, ends long polls, and lets the requests in hand finish. */
  drain(): Promise<void>;
}

/** One port: the agents' API first, and the pages for everything else. */
export async function listen(
  { host, port }: { host: string; port: number },
  pages: RequestListener,
): Promise<Listening> {
  const { signals } = runtime();
  runtime().draining = false;
  // Next.js shares this process, and needs the standard Request and Response left alone.
  const api = getRequestListener(createApi().fetch, { overrideGlobalObjects: false });
  let inHand = 0;
  const server = createServer((request, response) => {
    inHand++;
    response.once("close", () => inHand--);
    response.setHeader("x-content-type-options", "nosniff");
    if (isApiPath(request.url ?? ""))
      observe(
        "other",
        response,
        () => void api(request, response.setHeader("cache-control", "no-store")),
      );
    else observe("pages", response, () => pages(request, response));
  });
  // Longer than a proxy's or a client's idle time, so that they are the ones who close.
  server.keepAliveTimeout = 75_000;
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Fault(
      "cannot_listen",
      code === "EADDRINUSE"
        ? `Port ${port} is in use. Stop what is using it, or set PORT to another.`
        : `Cannot listen on ${host} port ${port} (${code ?? "unknown cause"}). Check COUNTERSIGN_HOST and PORT.`,
    );
  }
  signals.listen();

  return {
    port: (server.address() as AddressInfo).port,
    async drain() {
      runtime().draining = true;
      const closed = once(server.close(), "close");
      signals.wakeAll();
      const giveUpAt = performance.now() + drainSeconds * 1000;
      while (inHand > 0 && performance.now() < giveUpAt) {
        server.closeIdleConnections();
        await sleep(20);
      }
      server.closeAllConnections();
      await closed;
    },
  };
}
