import { html } from "hono/html";
import type { Store } from "./store";

type Html = ReturnType<typeof html>;

/** The shop's one page. The `html` tag escapes every value. */
export function ledgerPage({ orders, refunds }: Store): Html {
  const refundRows = refunds.map((refund) => [
    refund.id,
    refund.order,
    `${refund.amount} ${refund.currency}`,
    refund.to,
    refund.createdAt,
  ]);
  const orderRows = [...orders.values()].map((order) => [
    order.id,
    order.customer,
    order.item,
    `${order.paid} ${order.currency}`,
    order.refunded ? "Yes" : "No",
    order.version,
  ]);

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Sample shop</title>
        <style>
          :root {
            color-scheme: light dark;
            font-family: system-ui, sans-serif;
          }
          main {
            max-width: 56rem;
            margin: 2rem auto;
            padding: 0 1rem;
          }
          table {
            width: 100%;
            border-collapse: collapse;
          }
          th,
          td {
            padding: 0.5rem 1rem 0.5rem 0;
            border-bottom: 1px solid #8886;
            text-align: left;
            overflow-wrap: anywhere;
          }
        </style>
      </head>
      <body>
        <main>
          <h1>Sample shop</h1>
          <p>What the agents have really done. Reload the page after you decide.</p>
          <h2>Refunds</h2>
          ${
            refunds.length > 0
              ? table(["Refund", "Order", "Amount", "To", "When"], refundRows)
              : html`<p>No refunds yet.</p>`
          }
          <h2>Orders</h2>
          ${table(["Order", "Customer", "Item", "Paid", "Refunded", "Version"], orderRows)}
        </main>
      </body>
    </html>`;
}

function table(headings: string[], rows: (string | number)[][]): Html {
  const row = (cells: Html[]): Html =>
    html`<tr>
      ${cells}
    </tr>`;
  return html`<table>
    <thead>
      ${row(headings.map((heading) => html`<th scope="col">${heading}</th>`))}
    </thead>
    <tbody>
      ${rows.map((cells) => row(cells.map((cell) => html`<td>${cell}</td>`)))}
    </tbody>
  </table>`;
}
