import { isIP } from "node:net";
import { html } from "hono/html";
import { createTransport } from "mailer";
import { reachableAddresses } from "@/lib/platform/addresses";
import { outboundSeconds } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import type { SettingsOf } from "./channel-input";
import { inUtc, tamed, type Item, type Message, type Receipt } from "./message";

const linesOf = ({ sentence, deadline }: Item): string[] =>
  [sentence && `“${sentence}”`, deadline && `Decide by ${inUtc(deadline)}.`].filter(
    (line) => typeof line === "string",
  );

async function bodiesOf({ items, more }: Message): Promise<{ text: string; html: string }> {
  const { url } = runtime().config;
  const rest = `And ${more.toLocaleString("en")} more:`;
  const footer = "A link only opens the page. Choose how you are told at";
  const text = [
    ...items.map((item) => [`${item.headline}.`, ...linesOf(item), item.url].join("\n")),
    ...items.flatMap(({ verbatim }) => verbatim ?? []),
    ...(more > 0 ? [`${rest} ${url}/inbox`] : []),
    `${footer} ${url}/settings/notifications`,
  ];
  const page = await html`<div style="font: 15px/1.5 system-ui, sans-serif">
    ${items.map(
      (item) =>
        html`<p>
          <a href="${item.url}"><b>${item.headline}</b></a
          >${linesOf(item).map((line) => html`<br />${line}`)}
        </p>`,
    )}
    ${items.map(({ verbatim }) => verbatim && html`<pre>${verbatim}</pre>`)}
    ${more > 0 && html`<p>${rest} <a href="${url}/inbox">open the inbox</a></p>`}
    <p style="font-size: 13px; color: #666">
      ${footer} <a href="${url}/settings/notifications">Countersign's settings</a>.
    </p>
  </div>`;
  return { text: text.join("\n\n"), html: page.toString() };
}

export async function sendEmail(
  { host, port, security, user, from }: SettingsOf<"email">,
  password: string,
  to: string,
  message: Message,
): Promise<Receipt> {
  const addresses = await reachableAddresses(host);
  const timeout = outboundSeconds * 1000;
  const transport = createTransport({
    host: (addresses.find(({ family }) => family === 4) ?? addresses[0]).address,
    port,
    tls: { servername: isIP(host) ? undefined : host },
    ...{
      secure: security === "tls",
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
    },
    auth: user ? { user, pass: password } : undefined,
    ...{ connectionTimeout: timeout, greetingTimeout: timeout, socketTimeout: timeout },
  });
  try {
    await transport.sendMail({
      from: { name: "Countersign", address: from },
      to: { name: "", address: to },
      subject: message.title,
      headers: { "Auto-Submitted": "auto-generated" },
      ...(await bodiesOf(message)),
    });
    return {};
  } catch (error) {
    const {
      message: said,
      command,
      responseCode = 0,
    } = error as Error & { command?: string; responseCode?: number };
    // One unknown address says nothing against the channel. A refusal to relay comes at the same step.
    const byPolicy = /\b5\.7\.\d|relay(ing)? (access|not|denied)|to relay|authenticat|sender/i.test(
      said,
    );
    return {
      problem: `Sending through ${host} failed: ${tamed(said)}`,
      final: command === "RCPT TO" && responseCode >= 550 && !byPolicy,
    };
  }
}
