const text = { type: "string", minLength: 1 };
const email = { type: "string", format: "email" };
const decimal = { type: "string", pattern: "^\\d+\\.\\d{2}$" };
const deployCommand = { type: "string", pattern: "^shopctl deploy \\S+ --release \\S+$" };

const objectOf = (properties: Record<string, object>, optional: string[] = []): object => ({
  type: "object",
  properties,
  required: Object.keys(properties).filter((key) => !optional.includes(key)),
  additionalProperties: false,
});
const listOf = (items: object): object => ({
  type: "array",
  items,
  minItems: 1,
  uniqueItems: true,
});

const refund = {
  type: "billing.refund",
  consequence: "Refund {params.amount} for order {target.id}.",
  doesNot: "Send the customer a message, or cancel the order.",
  impact: "irreversible",
  tags: ["money"],
  reviewWithin: "4h",
  grantFor: "15m",
  recovery: "A refund cannot be recalled. Ask the customer before charging them again.",
  policy: { name: "Refunds and goodwill", version: "3.2", url: "https://wiki.example.com/refunds" },
  schema: objectOf({ order: text, amount: decimal, currency: { enum: ["USD"] }, to: text }, ["to"]),
  requires: [
    { field: "facts.refunded", op: "eq", value: false },
    { field: "params.amount", op: "lte", other: "facts.paid" },
  ],
  fields: {
    "params.amount": {
      name: "Amount",
      show: "money",
      currency: "params.currency",
      narrow: "lower",
    },
    "params.to": { name: "Paid to", destination: true },
    "params.order": { name: "Order" },
    "params.currency": { name: "Currency" },
    "facts.paid": { name: "Customer paid", show: "money", currency: "params.currency" },
    "facts.refunded": { name: "Already refunded" },
    "facts.version": { name: "Order version" },
  },
};

const reply = {
  type: "support.reply",
  consequence: "Email {params.to} about ticket {target.id}.",
  doesNot: "Move any money, or close the ticket.",
  impact: "irreversible",
  tags: ["message"],
  reviewWithin: "4h",
  // It may have to wait for the refund that it announces.
  grantFor: "4h",
  recovery: "An email cannot be recalled. Send a correction from the ticket.",
  policy: { name: "Writing to customers", version: "1.4" },
  schema: objectOf({ ticket: text, from: email, to: email, subject: text, body: text }),
  fields: {
    "params.from": { name: "From", show: "sender" },
    "params.to": { name: "To", destination: true },
    "params.subject": { name: "Subject", show: "subject" },
    "params.body": { name: "Message", show: "body" },
    "params.ticket": { name: "Ticket" },
  },
};

const mailing = (to: object, audience: object, facts: object = {}): object => ({
  impact: "irreversible",
  tags: ["message", "bulk"],
  reviewWithin: "8h",
  grantFor: "1h",
  recovery:
    "Sent mail cannot be recalled. The marketing team decides whether to send a correction.",
  policy: { name: "Marketing consent", version: "2.0", url: "https://wiki.example.com/consent" },
  schema: objectOf({
    issue: text,
    from: email,
    to,
    subject: text,
    html: text,
    attachments: {
      type: "array",
      items: objectOf({ name: text, size: { type: "integer" }, sha256: text }),
    },
  }),
  fields: {
    "params.from": { name: "From", show: "sender" },
    "params.to": { name: "To", show: "audience", destination: true, ...audience },
    "params.subject": { name: "Subject", show: "subject" },
    "params.html": { name: "Message", show: "html" },
    "params.attachments": { name: "Attachments", show: "attachments" },
    "params.issue": { name: "Issue" },
    ...facts,
  },
});

const newsletter = {
  type: "newsletter.send",
  consequence: "Send the {target.id} newsletter to {params.to.length} people.",
  doesNot: "Reach anyone who subscribes after this list was made.",
  ...mailing(listOf(email), { narrow: "subset" }),
};

const ceiling = { op: "lte", value: 150 };
const campaign = {
  type: "campaign.send",
  consequence: "Email every subscriber who likes {params.to.interest}, up to 150 people.",
  doesNot: "Send anything if more than 150 people match by then.",
  requires: [{ field: "facts.audienceSize", ...ceiling }],
  ...mailing(
    objectOf({ interest: text }),
    { size: "facts.audienceSize" },
    { "facts.audienceSize": { name: "People who match", change: "recheck", while: ceiling } },
  ),
};

const deployment = {
  type: "deploy.release",
  consequence: "Deploy release {facts.release} of {target.id}, in place of {facts.running}.",
  doesNot: "Change the database, or any other service.",
  impact: "reversible",
  tags: ["infrastructure"],
  reviewWithin: "6h",
  grantFor: "30m",
  recovery: "A failed health check runs the rollback command. Later, whoever is on call runs it.",
  policy: { name: "Change management", version: "5.1", url: "https://wiki.example.com/changes" },
  schema: objectOf({ command: deployCommand, rollback: deployCommand }),
  requires: [
    { field: "facts.checks", op: "eq", value: "passed" },
    { field: "facts.rollbackRestores", op: "eq", value: true },
  ],
  fields: {
    "params.command": { name: "Command", show: "command" },
    "params.rollback": { name: "Rollback", show: "command" },
    "facts.running": { name: "Running now" },
    "facts.release": { name: "New release" },
    "facts.checks": { name: "Check result" },
    "facts.rollbackRestores": { name: "Rollback restores what runs now" },
  },
};

const codeChange = {
  doesNot: "Deploy anything.",
  impact: "reversible",
  tags: ["code"],
  reviewWithin: "12h",
  recovery: "Restore the earlier content, which this page keeps.",
  policy: { name: "Code review", version: "2.3" },
};

const patch = {
  type: "code.patch",
  consequence: "Patch {target.id}: {params.title}.",
  ...codeChange,
  schema: objectOf({ title: text, patch: text }),
  fields: {
    "params.patch": { name: "Patch", show: "patch" },
    "params.title": { name: "Title" },
    "facts.files": { name: "Files" },
    "facts.base": { name: "Hash of their content" },
  },
};

const fileWrite = {
  type: "file.write",
  consequence: "Replace the content of {target.id}.",
  ...codeChange,
  schema: objectOf({ path: text, content: { type: "string" } }),
  fields: {
    "params.content": { name: "Content", show: "diff" },
    "params.path": { name: "Path" },
  },
};

const migration = {
  type: "data.migrate",
  consequence: "Convert the loyalty points of {params.rows.length} customers to store credit.",
  doesNot: "Tell the customers, or touch a row that is not listed.",
  impact: "reversible",
  tags: ["data", "bulk"],
  reviewWithin: "24h",
  grantFor: "2h",
  recovery: "Each row here lists the points that it had. The data team writes them back.",
  policy: { name: "Data changes", version: "1.1" },
  schema: objectOf({
    rows: listOf(objectOf({ id: text, points: { type: "integer" }, credit: decimal })),
  }),
  requires: [{ field: "facts.outdatedRows", op: "eq", value: 0 }],
  fields: {
    "params.rows": {
      name: "Rows",
      show: "table",
      total: "credit",
      currency: "USD",
      narrow: "subset",
    },
    "facts.outdatedRows": { name: "Rows that no longer match the table" },
  },
};

const accessGrant = {
  type: "access.grant",
  consequence: "Give {target.id} the {params.access.role} role for {params.access.days} days.",
  doesNot: "Send them the password, or let them grant access to others.",
  impact: "reversible",
  tags: ["access"],
  reviewWithin: "8h",
  grantFor: "15m",
  recovery: "Restore the earlier access, then read the account's activity log.",
  policy: { name: "Least privilege", version: "4.0", url: "https://wiki.example.com/access" },
  schema: objectOf({
    account: text,
    access: objectOf({
      role: { enum: ["viewer", "support"] },
      scopes: listOf(text),
      days: { type: "integer", minimum: 1, maximum: 90 },
    }),
    oneTimePassword: text,
  }),
  fields: {
    "params.access": { name: "Access", show: "diff" },
    "params.access.scopes": { name: "Scopes", narrow: "subset" },
    "params.access.days": { name: "Days", narrow: "lower" },
    "params.oneTimePassword": { name: "One-time password", secret: true },
    "params.account": { name: "Account" },
  },
};

/** What the shop's team would keep in a policy file. `contacts.export` is left out on purpose. */
export const actionTypes: object[] = [
  refund,
  reply,
  newsletter,
  campaign,
  deployment,
  patch,
  fileWrite,
  migration,
  accessGrant,
];
