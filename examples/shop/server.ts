import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ActionTokenError } from "@countersign/sdk/verify";
import { getRequestListener } from "@hono/node-server";
import { Hono, type Context } from "hono";
import { z } from "zod";
import { changes, entries, update, type BackOffice, type Book, type Table } from "./back-office";
import { shopClient, type ShopClient } from "./client";
import { ledgerPage } from "./page";
import { sampleBackOffice } from "./sample-data";
import {
  addOrder,
  createStore,
  findOrder,
  newOrder,
  refundOrder,
  refundRequest,
  touchOrder,
  type Order,
  type Refund,
  type Refusal,
  type Store,
} from "./store";
import { demandToken } from "./tokens";

export interface RunningShop extends ShopClient {
  url: string;
  close: () => Promise<void>;
}

/**
 * Starts a shop with fresh sample orders on loopback. Port 0 takes any free one.
 * With `tokensFrom`, a Countersign's address, each refund takes one of its action tokens.
 */
export async function startShop(port = 0, tokensFrom?: string): Promise<RunningShop> {
  const listener = getRequestListener(routes(createStore(), sampleBackOffice(), tokensFrom).fetch, {
    overrideGlobalObjects: false,
  });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, "127.0.0.1"), "listening");

  // Only a server on a unix socket has a string for an address.
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = async (): Promise<void> => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  return { ...shopClient(url), url, close };
}

function routes(store: Store, office: BackOffice, tokensFrom?: string): Hono {
  const app = new Hono();
  if (tokensFrom) app.post("/refunds", demandToken(tokensFrom));
  app.get("/", (c) => c.html(ledgerPage(store, office)));
  app.get("/ledger", (c) => c.json(store.refunds));
  app.post("/orders", async (c) => reply(c, addOrder(store, newOrder.parse(await c.req.json()))));
  app.get("/orders/:id", (c) => reply(c, findOrder(store, c.req.param("id"))));
  app.post("/orders/:id/touch", (c) => reply(c, touchOrder(store, c.req.param("id"))));
  app.post("/refunds", async (c) => {
    const request = refundRequest.parse(await c.req.json());
    const conditions = {
      idempotencyKey: c.req.header("idempotency-key"),
      ifVersion: z.coerce.number().int().optional().parse(c.req.header("if-match")),
    };
    return reply(c, refundOrder(store, request, conditions));
  });
  for (const table of Object.keys(office.tables) as Table[]) {
    app.get(`/tables/${table}`, (c) => c.json([...office.tables[table]]));
    app.patch(`/tables/${table}`, async (c) => {
      const refusal = update(office, table, changes.parse(await c.req.json()));
      return refusal ? reply(c, refusal) : c.json({});
    });
  }
  for (const name of Object.keys(entries) as Book[]) {
    const book: object[] = office.books[name];
    app.get(`/books/${name}`, (c) => c.json(book));
    app.post(`/books/${name}`, async (c) => {
      const entry = entries[name].parse(await c.req.json());
      book.push(entry);
      return c.json(entry);
    });
  }
  app.onError((error, c) => {
    if (error instanceof ActionTokenError) return c.json({ error: error.message }, 403);
    if (error instanceof z.ZodError) return c.json({ error: z.prettifyError(error) }, 422);
    return c.json({ error: error.message }, error instanceof SyntaxError ? 400 : 500);
  });
  return app;
}

function reply(c: Context, answer: Order | Refund | Refusal): Response {
  return "error" in answer ? c.json({ error: answer.error }, answer.status) : c.json(answer);
}
