import { html } from "hono/html";
import type { BackOffice } from "./back-office";
import type { Store } from "./store";

type Html = ReturnType<typeof html>;
type Row = (string | number)[];

/** The shop's one page. The `html` tag escapes every value. */
export function ledgerPage({ orders, refunds }: Store, office: BackOffice): Html {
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
            vertical-align: top;
            white-space: pre-wrap;
            overflow-wrap: anywhere;
          }
        </style>
      </head>
      <body>
        <main>
          <h1>Sample shop</h1>
          <p>What the agents have really done. Reload the page after you decide.</p>
          ${section("Refunds", ["Refund", "Order", "Amount", "To", "When"], refundRows)}
          ${section("Orders", ["Order", "Customer", "Item", "Paid", "Refunded", "Version"], orderRows)}
          ${backOfficeSections(office)}
        </main>
      </body>
    </html>`;
}

function backOfficeSections({ books, tables }: BackOffice): Html[] {
  const sent = books.outbox.map(({ to, subject, attachments }) => [
    to.length > 3 ? `${to.length} recipients` : to.join(", "),
    subject,
    attachments.join(", "),
  ]);
  const services = [...tables.services].map(([id, { release }]) => [id, release]);
  const accounts = [...tables.accounts].map(([id, { access }]) => [
    id,
    access.role,
    access.scopes.join(", "),
    access.days,
  ]);
  const unconverted = [...tables.customers.values()].filter(({ points }) => points > 0).length;
  const customers = [[tables.customers.size - unconverted, unconverted]];
  const memos = (title: string, book: typeof books.drafts): Html =>
    section(
      title,
      ["About", "Text"],
      book.map(({ about, text }) => [about, text]),
    );
  return [
    section("Sent mail", ["To", "Subject", "Attachments"], sent),
    memos("Drafts", books.drafts),
    memos("Dry runs", books.dryRuns),
    section("Services", ["Service", "Release"], services),
    section("Customers in staging", ["On store credit", "Still on points"], customers),
    section("Accounts", ["Account", "Role", "Scopes", "Days"], accounts),
    section("Files", ["Path", "Content"], [...tables.files]),
  ];
}

function section(title: string, headings: string[], rows: Row[]): Html {
  return html`<h2>${title}</h2>
    ${rows.length > 0 ? table(headings, rows) : html`<p>No ${title.toLowerCase()} yet.</p>`}`;
}

function table(headings: string[], rows: Row[]): Html {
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
