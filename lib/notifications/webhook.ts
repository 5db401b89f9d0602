import { Webhook } from "standardwebhooks";
import type { Delivery } from "@/lib/platform/generated/client";
import { callOut, retryAfterOf } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import type { SettingsOf } from "./channel-input";
import { sentenceOf, type Receipt } from "./message";

async function payloadOf(
  { data, proposalId: id, createdAt }: Delivery,
  withSentence: boolean,
): Promise<object> {
  const { db, config } = runtime();
  const {
    type = "test",
    timestamp = createdAt.toISOString(),
    ...rest
  } = data as Partial<Record<string, string>>;
  if (!id) return { type, timestamp, data: rest };
  const proposal = await db.proposal.findUniqueOrThrow({
    where: { id },
    select: { type: true, environment: true, expiresAt: true, agent: { select: { name: true } } },
  });
  const sentence = withSentence ? await sentenceOf(id) : undefined;
  return {
    type,
    timestamp,
    data: {
      id,
      url: `${config.url}/proposals/${id}`,
      ...proposal,
      agent: proposal.agent.name,
      sentence,
    },
  };
}

/** By Standard Webhooks: the id stays the same from one attempt to the next, and each secret signs. */
export async function sendWebhook(
  { url, withSentence }: SettingsOf<"webhook">,
  secrets: string[],
  delivery: Delivery,
): Promise<Receipt> {
  const [id, at] = [`msg_${delivery.id}`, new Date()];
  const body = JSON.stringify(await payloadOf(delivery, withSentence));
  const response = await callOut(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
      "webhook-signature": secrets
        .map((secret) => new Webhook(secret).sign(id, at, body))
        .join(" "),
    },
    body,
  });
  await response.body?.cancel();
  if (response.ok) return {};
  const advice =
    response.status < 400 ? " Redirects are not followed: give the final address." : "";
  return {
    problem: `${new URL(url).host} answered ${response.status}.${advice}`,
    waitSeconds: retryAfterOf(response),
  };
}
