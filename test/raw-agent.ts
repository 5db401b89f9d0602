import { randomUUID } from "node:crypto";

export const refundAction = {
  type: "billing.refund",
  environment: "production",
  target: { type: "order", id: "1234" },
  params: { amount: "25.00", currency: "USD" },
};

/** An agent that speaks plain HTTP, so that a test can send what the SDK never would. */
export function rawAgent(url: string, key: string) {
  /** A string or buffer body is sent as it is. */
  async function call(method: string, path: string, body?: unknown) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  return {
    url,
    key,
    call,
    /** Proposes, by default a refund, and gives the proposal. */
    async propose(request = {}) {
      const { status, body } = await call("POST", "/proposals", {
        action: refundAction,
        ...request,
      });
      if (status >= 300) throw new Error(`${status} ${body.code}: ${body.detail}`);
      return body;
    },
    async get({ id }, wait = 0) {
      return (await call("GET", `/proposals/${id}?wait=${wait}`)).body;
    },
    redeem({ id, action }, request = {}, wait = 0) {
      const body = { attempt: randomUUID(), action, ...request };
      return call("POST", `/proposals/${id}/redeem?wait=${wait}`, body);
    },
    report({ id }, outcome: unknown = { status: "succeeded" }) {
      return call("POST", `/executions/${id}/outcome`, outcome);
    },
  };
}
