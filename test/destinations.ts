import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const credential = "sk_test_of_the_stand_in";

/**
 * A destination that demands the credential. A test may put steps in `trouble[method]`: each takes
 * one request, with `act` to have it handled, and gives the reply, or nothing to break the connection.
 */
export async function startDestination(handle) {
  const requests = [];
  const trouble = { GET: [], POST: [] };
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    requests.push(request);
    const act = () =>
      headers.authorization === `Bearer ${credential}`
        ? handle(request)
        : [401, { error: `Not ${headers.authorization}` }];
    const reply = await (trouble[method].shift() ?? ((act) => act()))(act, request);
    if (!reply) return outgoing.destroy();
    const [status, body, more] = reply;
    outgoing.writeHead(status, more).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    ...{ requests, trouble },
    sent: () => requests.filter(({ method }) => method === "POST"),
    close: () => void server.close().closeAllConnections(),
  };
}

export const actThenBreak = async (act) => void (await act());
export const breakAtOnce = () => undefined;
export const answering =
  (...reply) =>
  () =>
    reply;
export const hang = () => new Promise(() => undefined);

/** The sample shop, behind a door that takes the credential. */
export const frontOf = (shop) =>
  startDestination(async ({ method, url, headers, body }) => {
    const passed = Object.entries(headers).filter(([name]) =>
      /^(if-match|idempotency-key)$/.test(name),
    );
    const response = await fetch(shop.url + url, {
      method,
      headers: passed,
      body: body || undefined,
    });
    return [response.status, await response.text()];
  });

/**
 * Stripe's charges and refunds. As documented, the first result for a key is stored, a 500 included;
 * other parameters under that key are an error; and what fails validation is not stored.
 */
export async function startStripe() {
  const charge = { id: "ch_1", amount: 5000, amount_refunded: 0, currency: "usd", disputed: false };
  const own = { charge, refunds: [], keys: new Map(), endsIn: undefined };
  const error = (status, type) => [status, { error: { type } }];

  function refund(fields) {
    const amount = Number(fields.amount ?? charge.amount - charge.amount_refunded);
    if (amount > charge.amount - charge.amount_refunded) return error(400, "invalid_request_error");
    const made = {
      id: `re_${own.refunds.length}`,
      amount,
      status: own.endsIn === "failed" ? "failed" : "succeeded",
      metadata: { countersign: fields["metadata[countersign]"] },
    };
    own.refunds.unshift(made);
    if (made.status === "succeeded") charge.amount_refunded += amount;
    return own.endsIn === 500 ? error(500, "api_error") : [200, made];
  }

  const server = await startDestination(({ method, url, headers, body }) => {
    if (url === `/v1/charges/${charge.id}`) return [200, charge];
    if (url === `/v1/refunds?charge=${charge.id}&limit=100`)
      return [200, { object: "list", data: own.refunds }];
    if (method !== "POST" || url !== "/v1/refunds") return error(404, "invalid_request_error");
    const fields = Object.fromEntries(new URLSearchParams(body));
    const key = headers["idempotency-key"];
    const isValid =
      headers["content-type"] === "application/x-www-form-urlencoded" &&
      key.length <= 255 &&
      fields.charge === charge.id &&
      /^\d+$/.test(fields.amount ?? "1") &&
      Object.keys(fields).every((name) => /^(charge|amount|reason|metadata\[\w+\])$/.test(name));
    if (!isValid) return error(400, "invalid_request_error");
    if (!own.keys.has(key)) own.keys.set(key, { body, result: refund(fields) });
    return own.keys.get(key).body === body
      ? own.keys.get(key).result
      : error(400, "idempotency_error");
  });
  return Object.assign(own, server);
}
