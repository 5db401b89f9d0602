import { messageOf } from "../error.js";
import { isObject } from "../json.js";
import { ActionTokenError } from "./error.js";

/** Has the issuer note the token's use, so that no restart and no second process forgets it. */
export async function firstUseAt(issuer: string, token: string): Promise<boolean> {
  try {
    const reply = await fetch(`${issuer}/tokens/use`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ token }),
      redirect: "error",
      signal: AbortSignal.timeout(10_000),
    });
    const body: unknown = await reply.json().catch(() => undefined);
    const { first, detail } = isObject(body) ? body : {};
    if (reply.ok && typeof first === "boolean") return first;
    throw new Error(typeof detail === "string" ? detail : `HTTP ${reply.status}`);
  } catch (cause) {
    throw new ActionTokenError(
      "token_unconfirmed",
      `Countersign did not confirm that this token is unused (${messageOf(cause)}), so nothing was done. Send it again, or propose the action again.`,
      { cause },
    );
  }
}
