import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { Countersign, type CallOptions, type Proposal } from "@countersign/sdk";
import { expect, vi } from "vitest";
import { refundTool } from "@/examples/agents/support";
import { startShop, type RunningShop } from "@/examples/shop/server";
import { test as base } from "./fixtures";

export const teapot = { order: "1234", amount: "25.00", currency: "USD" };

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** Begins a guarded call, and gives its proposal and its outcome apart. */
export function start(tool, params: object, options: CallOptions = {}) {
  let outcome;
  const proposed = new Promise<Proposal>((onProposed, reject) => {
    outcome = tool(params, { ...options, onProposed });
    outcome.catch(reject);
  });
  return { proposed, outcome };
}

/** A promise that a test settles by hand. */
export function latch() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open: open! };
}

/** Stands between the SDK and the real server, notes each call, and can lose its reply. */
async function startRelay(target: string) {
  const calls: string[] = [];
  const losses = new Map<string, () => unknown>();
  const server = createServer((request, response) => {
    const { method, headers, url } = request;
    const call = method === "GET" ? "get" : url!.split("?")[0].split("/").at(-1)!;
    calls.push(call);
    const onward = forward(target + url, { method, headers }, async (reply) => {
      const meanwhile = losses.get(call);
      if (!meanwhile || reply.statusCode! >= 300) {
        return reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
      }
      losses.delete(call);
      await meanwhile();
      response.destroy();
    });
    request.pipe(onward).on("error", () => response.writeHead(502).end("<h1>Bad gateway</h1>"));
    response.on("close", () => onward.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    /** The next such call to succeed is done by the server, and its reply never arrives. */
    loseReply: (call: string, meanwhile: () => unknown = () => {}) => losses.set(call, meanwhile),
    close: () => server.close().closeAllConnections(),
  };
}

/** Stops the server. It comes back once `call` has been tried twice more, through the relay. */
export async function stopUntilRetried(gate, relay, call: string) {
  const stopped = latch();
  const restarted = gate.restart(() => {
    const before = relay.calls.length;
    stopped.open();
    return eventually(() => {
      expect(relay.calls.slice(before).filter((name) => name === call).length).toBeGreaterThan(1);
    });
  });
  await stopped.opened;
  return { restarted };
}

export const test = base.extend<{
  shop: RunningShop;
  relay: Awaited<ReturnType<typeof startRelay>>;
  /** Talks to the server directly. */
  countersign: Countersign;
  /** Talks to the server through `relay`. */
  relayed: Countersign;
  refund: ReturnType<typeof refundTool>;
  /** Call options under which the reviewer approves at once. */
  approved: CallOptions;
}>({
  shop: async ({ gate: _ }, use) => {
    const shop = await startShop();
    await use(shop);
    await shop.close();
  },
  relay: async ({ gate }, use) => {
    const relay = await startRelay(gate.url);
    await use(relay);
    relay.close();
  },
  countersign: ({ agent }, use) => use(new Countersign({ url: agent.url, key: agent.key })),
  relayed: ({ agent, relay }, use) => use(new Countersign({ url: relay.url, key: agent.key })),
  refund: ({ countersign, shop }, use) => use(refundTool(countersign, shop)),
  approved: ({ reviewer }, use) => use({ onProposed: (proposal) => reviewer.approve(proposal) }),
});
