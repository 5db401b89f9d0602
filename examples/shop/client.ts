import type { Book, Change, Entry, NewEntry, Table, Tables } from "./back-office";
import type { NewOrder, Order, Refund, RefundConditions, RefundRequest } from "./store";

export type OrderFacts = Pick<Order, "version" | "refunded" | "paid">;

export interface ShopClient {
  order: (id: string) => Promise<Order>;
  /** What a decision to refund this order rests on. */
  orderFacts: (id: string) => Promise<OrderFacts>;
  addOrder: (details?: NewOrder) => Promise<Order>;
  /** Raises the order's version, as a change by someone else would. */
  touch: (id: string) => Promise<Order>;
  refund: (
    request: RefundRequest,
    conditions?: RefundConditions & { token?: string },
  ) => Promise<Refund>;
  /** The ledger: every refund, or those of one order. */
  refunds: (order?: string) => Promise<Refund[]>;
  /** A table's records, by id. */
  records: <Name extends Table>(table: Name) => Promise<Map<string, Tables[Name]>>;
  /** Makes every change, or none. */
  update: <Name extends Table>(table: Name, changes: Change<Tables[Name]>[]) => Promise<void>;
  /** What has been sent, drafted or dry-run, oldest first. */
  entries: <Name extends Book>(book: Name) => Promise<Entry<Name>[]>;
  append: <Name extends Book>(book: Name, entry: NewEntry<Name>) => Promise<Entry<Name>>;
}

/** The shop answered no, so nothing changed. Any other error leaves that in doubt. */
export class ShopRefusal extends Error {
  override readonly name = "ShopRefusal";
}

export function shopClient(url: string): ShopClient {
  async function call<Reply>(path: string, init?: RequestInit): Promise<Reply> {
    const response = await fetch(new URL(path, url), init);
    // The shop and this client share their types, so replies are not checked again.
    if (response.ok) return (await response.json()) as Reply;
    const { error } = (await response.json()) as { error: string };
    throw response.status < 500 ? new ShopRefusal(error) : new Error(error);
  }

  const orderPath = (id: string): string => `/orders/${encodeURIComponent(id)}`;

  return {
    order: (id) => call(orderPath(id)),
    orderFacts: async (id) => {
      const { version, refunded, paid } = await call<Order>(orderPath(id));
      return { version, refunded, paid };
    },
    addOrder: (details = {}) => call("/orders", { method: "POST", body: JSON.stringify(details) }),
    touch: (id) => call(`${orderPath(id)}/touch`, { method: "POST" }),
    refund: (request, { idempotencyKey, ifVersion, token } = {}) => {
      const headers = new Headers();
      if (idempotencyKey !== undefined) headers.set("idempotency-key", idempotencyKey);
      if (ifVersion !== undefined) headers.set("if-match", String(ifVersion));
      if (token !== undefined) headers.set("countersign-token", token);
      return call("/refunds", { method: "POST", headers, body: JSON.stringify(request) });
    },
    refunds: async (order) => {
      const ledger = await call<Refund[]>("/ledger");
      return ledger.filter((refund) => order === undefined || refund.order === order);
    },
    records: async (table) => new Map(await call<[]>(`/tables/${table}`)),
    update: async (table, changes) => {
      await call(`/tables/${table}`, { method: "PATCH", body: JSON.stringify(changes) });
    },
    entries: (book) => call(`/books/${book}`),
    append: (book, entry) =>
      call(`/books/${book}`, { method: "POST", body: JSON.stringify(entry) }),
  };
}
