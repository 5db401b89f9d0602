import type { Pausable } from "@countersign/sdk/ai";
import { Webhook } from "standardwebhooks";

/** Handles a webhook that is limited to this agent. A call that is not signed throws. */
export async function onWebhook(
  assistant: Pausable<never, unknown>,
  secret: string,
  request: Request,
): Promise<Response> {
  const { type, data } = new Webhook(secret).verify(
    await request.text(),
    Object.fromEntries(request.headers),
  ) as { type: string; data: { id: string } };

  const answered = /\.(approved|narrowed|\w+_only|rejected|denied|revision_requested|expired)$/;
  // Answer at once: the model may take longer than Countersign waits.
  if (answered.test(type)) assistant.resume(data.id).catch(console.error);
  return new Response(null, { status: 204 });
}
