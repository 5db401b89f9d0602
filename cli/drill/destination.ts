import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { ActionTokenError, actionVerifier } from "@countersign/sdk/verify";
import type { Action } from "@/lib/gate/action";
import { drillAudience } from "@/lib/gate/drill";

export interface Destination {
  url: string;
  /** All that it does is add to this. */
  effects: Action[];
  /** Resolves when it has acted on a request to /silent, which it never answers. */
  fallsSilent: () => Promise<unknown>;
  close: () => void;
}

/** A destination on loopback that checks tokens as any other would, with the SDK. */
export async function startDestination(issuer: string, agent: string): Promise<Destination> {
  const verify = actionVerifier({ issuer, audience: drillAudience, agents: [agent] });
  const effects: Action[] = [];
  const silence = new EventEmitter();

  async function act(request: IncomingMessage): Promise<void> {
    const action = (await json(request)) as Action; // `verify` refuses anything else.
    await verify(request.headers["countersign-token"]?.toString(), action);
    effects.push(action);
  }

  const server = createServer((request, response) => {
    act(request).then(
      () => (request.url === "/silent" ? silence.emit("acted") : response.end()),
      (error: unknown) =>
        response.writeHead(403).end(error instanceof ActionTokenError ? error.code : "unreadable"),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    // Only a server on a unix socket has a string for an address.
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    effects,
    fallsSilent: () => once(silence, "acted"),
    close: () => server.close().closeAllConnections(),
  };
}
