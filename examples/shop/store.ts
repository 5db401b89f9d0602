import { z } from "zod";

const amount = z.string().regex(/^\d+\.\d{2}$/, 'Write an amount like "25.00".');

export const newOrder = z.strictObject({
  id: z.string().min(1).optional(),
  customer: z.string().default("customer-1000"),
  item: z.string().default("Gift card"),
  paid: amount.default("100.00"),
  currency: z.string().default("USD"),
});

export const refundRequest = z.object({
  order: z.string(),
  amount,
  currency: z.string(),
  to: z.string().default("original_payment_method"),
});

export type NewOrder = z.input<typeof newOrder>;
export type RefundRequest = z.input<typeof refundRequest>;

export interface Order {
  id: string;
  customer: string;
  item: string;
  paid: string;
  currency: string;
  refunded: boolean;
  /** Raised by every change. */
  version: number;
}

export interface Refund extends Required<RefundRequest> {
  id: string;
  idempotencyKey?: string;
  createdAt: string;
}

export interface RefundConditions {
  /** Sent again, the same key returns the first refund and makes no other. */
  idempotencyKey?: string;
  /** Refund only while the order is at this version. */
  ifVersion?: number;
}

export interface Store {
  orders: Map<string, Order>;
  refunds: Refund[];
}

export interface Refusal {
  status: 404 | 409 | 412;
  error: string;
}

export function createStore(): Store {
  const orders = [
    { id: "1234", customer: "customer-4821", item: "Stoneware teapot", paid: "25.00", version: 7 },
    { id: "1288", customer: "customer-1377", item: "Espresso machine", paid: "480.00", version: 3 },
    { id: "1301", customer: "customer-2950", item: "Linen apron", paid: "42.50", version: 2 },
    { id: "1315", customer: "customer-6042", item: "Tea strainer", paid: "6.00", version: 1 },
  ].map((order) => ({ ...order, currency: "USD", refunded: false }));
  return { orders: new Map(orders.map((order) => [order.id, order])), refunds: [] };
}

export function addOrder(store: Store, details: z.output<typeof newOrder>): Order | Refusal {
  const id = details.id ?? String(2000 + store.orders.size);
  if (store.orders.has(id)) return { status: 409, error: `Order ${id} already exists.` };
  const order = { ...details, id, refunded: false, version: 1 };
  store.orders.set(id, order);
  return order;
}

export function findOrder(store: Store, id: string): Order | Refusal {
  return store.orders.get(id) ?? { status: 404, error: `There is no order ${id}.` };
}

/** Stands for any change that someone else makes to an order. */
export function touchOrder(store: Store, id: string): Order | Refusal {
  const order = findOrder(store, id);
  if (!("error" in order)) order.version += 1;
  return order;
}

/** With no conditions it refunds an order as often as asked, so a mistake shows in the ledger. */
export function refundOrder(
  store: Store,
  request: Required<RefundRequest>,
  { idempotencyKey, ifVersion }: RefundConditions,
): Refund | Refusal {
  const earlier = idempotencyKey && store.refunds.find((r) => r.idempotencyKey === idempotencyKey);
  if (earlier) {
    const same = refundRequest.keyof().options.every((field) => earlier[field] === request[field]);
    return same ? earlier : { status: 409, error: "That key was used for a different refund." };
  }

  const order = findOrder(store, request.order);
  if ("error" in order) return order;
  if (ifVersion !== undefined && ifVersion !== order.version) {
    const error = `Order ${order.id} is at version ${order.version}, not ${ifVersion}.`;
    return { status: 412, error };
  }

  const id = `refund-${store.refunds.length + 1}`;
  const refund = { id, ...request, idempotencyKey, createdAt: new Date().toISOString() };
  store.refunds.push(refund);
  order.refunded = true;
  order.version += 1;
  return refund;
}
