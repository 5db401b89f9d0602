import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { Webhook } from "standardwebhooks";
import { databaseTime } from "@/lib/platform/audit";

/** A real SMTP server. It knows no address that starts with "gone". */
export async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    ...{ authOptional: true, disableReverseLookup: true, closeTimeout: 100 },
    disabledCommands: options.key ? [] : ["STARTTLS"],
    onRcptTo: ({ address }, _, done) =>
      done(
        address.startsWith("gone")
          ? Object.assign(new Error("No such user"), { responseCode: 550 })
          : null,
      ),
    async onData(stream, { envelope, secure, user }, done) {
      const { subject, text, html } = await simpleParser(stream);
      mails.push({
        to: envelope.rcptTo.map(({ address }) => address).join(),
        subject,
        text,
        html,
        secure,
        user,
      });
      done();
    },
    ...options,
  });
  server.on("error", () => undefined);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address();
  return {
    mails,
    settings: {
      kind: "email",
      host: "127.0.0.1",
      port,
      security: "none",
      from: "gate@example.com",
    },
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}

/** `next` holds replies to give in place of the usual one, as `[status, headers]`. */
async function startHttp(answer) {
  const next = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url, headers: request.headers, body });
    const [status, headers, reply] = await (next.shift() ?? answer(request, body));
    response.writeHead(status, headers).end(JSON.stringify(reply));
  });
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close().closeAllConnections(), undefined);
  return { url: `http://127.0.0.1:${server.address().port}`, next, requests, close };
}

/** Takes only calls that the `standardwebhooks` package finds signed with `secret`. */
export async function startReceiver() {
  const own = { secret: "", calls: [] };
  const http = await startHttp(({ headers }, body) => {
    try {
      own.calls.push(new Webhook(own.secret).verify(body, headers));
      return [204];
    } catch {
      return [401];
    }
  });
  return Object.assign(own, http, { settings: { kind: "webhook", url: `${http.url}/hook` } });
}

function withinLimits({ text, blocks }) {
  const texts = blocks.flatMap((block) => block.elements ?? block.text);
  return (
    text.length <= 4000 &&
    JSON.stringify(blocks).length <= 13_000 &&
    blocks.length <= 50 &&
    blocks.every(({ elements = [] }) => elements.length <= 10) &&
    texts.every(({ text }) => text.length > 0 && text.length <= 3000)
  );
}

/** Slack's Web API, with its limits on size and on one message a second in a channel. */
export async function startSlack() {
  const token = "xoxb-stand-in";
  const messages = [];
  const refusals = [];
  const lastPost = new Map();
  const ok = (reply) => [200, {}, { ok: true, ...reply }];
  const refuse = (error, status = 200, headers = {}) => (
    refusals.push(error),
    [status, headers, { ok: false, error }]
  );
  const http = await startHttp(async ({ url, headers }, body) => {
    const fields = Object.fromEntries(new URLSearchParams(body));
    if (headers.authorization !== `Bearer ${token}`) return refuse("invalid_auth");
    if (url === "/users.lookupByEmail")
      return fields.email.startsWith("gone")
        ? refuse("users_not_found")
        : ok({ user: { id: `U-${fields.email}` } });
    const message = { ...fields, blocks: JSON.parse(fields.blocks) };
    if (!withinLimits(message)) return refuse("invalid_blocks");
    if (url === "/chat.update") {
      // It takes a channel's id, and not its name.
      const earlier = messages.find(({ id, ts }) => id === fields.channel && ts === fields.ts);
      return earlier
        ? ok(Object.assign(earlier, { blocks: message.blocks, edits: earlier.edits + 1 }))
        : refuse("message_not_found");
    }
    if (!/^(#approvals|U-.*)$/.test(fields.channel)) return refuse("channel_not_found");
    const now = (await databaseTime()).getTime();
    if (now - (lastPost.get(fields.channel) ?? 0) < 1000)
      return refuse("ratelimited", 429, { "retry-after": "1" });
    lastPost.set(fields.channel, now);
    const posted = {
      id: `C${[...lastPost.keys()].indexOf(fields.channel)}`,
      ts: String(now / 1000),
    };
    messages.push({ ...message, ...posted, edits: 0 });
    return ok({ channel: posted.id, ts: posted.ts });
  });
  return {
    ...http,
    messages,
    refusals,
    settings: { kind: "slack", url: http.url, credential: token, channel: "#approvals" },
  };
}
