import { z } from "zod";
import { hour } from "@/lib/gate/clocks";
import { callOut, retryAfterOf } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import type { SettingsOf } from "./channel-input";
import { inUtc, type Item, type Message, type Receipt } from "./message";

const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Only this file's own words are marked up. Whatever a person or an agent wrote is plain text. */
const plain = (text: string): object => ({ type: "plain_text", text: escaped(text), emoji: false });
const marked = (text: string): object => ({ type: "mrkdwn", text, verbatim: true });

function blocksOf({ headline, sentence, url, deadline, answer }: Item): object[] {
  const due =
    deadline &&
    `Decide by <!date^${Math.floor(deadline.getTime() / 1000)}^{date_short_pretty} at {time}|${inUtc(deadline)}>`;
  const state = answer ? [plain(answer)] : due ? [marked(due)] : [];
  return [
    { type: "section", text: plain(sentence ? `${headline}\n“${sentence}”` : headline) },
    { type: "context", elements: [marked(`<${escaped(url)}|Open in Countersign>`), ...state] },
  ];
}

/** Slack refuses a message whose blocks are too long in all. It publishes no figure. */
const longestBlocks = 12_000;

function fieldsOf({ title, items, more }: Message): Record<string, string> {
  const rest = marked(
    `<${escaped(runtime().config.url)}/inbox|And ${more.toLocaleString("en")} more>`,
  );
  const blocks = JSON.stringify([
    ...items.flatMap(blocksOf),
    ...(more > 0 ? [{ type: "context", elements: [rest] }] : []),
  ]);
  return blocks.length > longestBlocks
    ? fieldsOf({ title, items: items.slice(0, -1), more: more + 1 })
    : { text: escaped(title), blocks, parse: "none" };
}

const reply = z.object({
  ok: z.boolean(),
  error: z
    .string()
    .regex(/^\w{1,80}$/)
    .default("no_reason"),
  ...{ channel: z.string().optional(), ts: z.string().optional() },
  user: z.object({ id: z.string() }).optional(),
});

const advice: Partial<Record<string, string>> = {
  invalid_auth: "Enter the bot token again.",
  missing_scope: "Give the app the scopes chat:write, users:read and users:read.email.",
  channel_not_found: "Check the channel's name or give its ID, and invite the app to it.",
  not_in_channel: "Invite the app to the channel.",
  messages_tab_disabled: "Turn on the Messages tab under App Home in the app's settings.",
  users_not_found: "Nobody in Slack has this person's email.",
};

/** These concern one person or one message, and will be no different next time. */
const lasting = [
  "users_not_found",
  "user_disabled",
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
];

/** An earlier message is out of reach for good once its channel is. */
const closed = ["channel_not_found", "is_archived"];

/** Slack's ids for people, each kept for an hour, since it takes some 50 look-ups a minute. */
const known = new Map<string, string>();

/** Posts to the channel, or to the person with this email, or rewrites an earlier message. */
export async function sendToSlack(
  { url, channel }: SettingsOf<"slack">,
  token: string,
  { email, replaces }: { email?: string; replaces?: string | null },
  message: Message,
): Promise<Receipt> {
  async function call(
    method: string,
    fields: Record<string, string>,
  ): Promise<Receipt & { user?: string }> {
    const response = await callOut(`${url.replace(/\/+$/, "")}/${method}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams(fields),
    });
    const { data } = reply.safeParse(await response.json().catch(() => undefined));
    const waitSeconds = retryAfterOf(response);
    if (!data)
      return {
        problem: `Slack's address answered ${response.status}, and not as Slack does.`,
        waitSeconds,
      };
    const { ok, error, user, channel, ts } = data;
    if (ok) return { user: user?.id, message: channel && ts && `${channel} ${ts}` };
    return {
      problem: `Slack answered ${error}. ${advice[error] ?? ""}`.trim(),
      final: lasting.includes(error) || (method === "chat.update" && closed.includes(error)),
      waitSeconds,
    };
  }

  if (replaces) {
    const [channel = "", ts = ""] = replaces.split(" ");
    return call("chat.update", { channel, ts, ...fieldsOf(message) });
  }
  const who = [url, token, email].join(" ");
  if (email && !known.has(who)) {
    const found = await call("users.lookupByEmail", { email });
    if (!found.user) return { problem: "Slack named nobody for this email.", ...found };
    known.set(who, found.user);
    setTimeout(() => known.delete(who), hour * 1000).unref();
  }
  const inert = { mrkdwn: "false", unfurl_links: "false", unfurl_media: "false" };
  return call("chat.postMessage", {
    channel: known.get(who) ?? channel,
    ...inert,
    ...fieldsOf(message),
  });
}
