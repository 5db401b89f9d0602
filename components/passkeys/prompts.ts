import { startAuthentication, startRegistration } from "webauthn-browser";
import { addPasskeyAction, beginPasskeyAction } from "@/app/(signed-in)/settings/actions";
import type { Result } from "@/app/_server/action";
import type { Prompt, Signed } from "@/lib/people/passkey-challenges";

const isPrompt = (value: unknown): value is Prompt =>
  typeof value === "object" && value !== null && "toSign" in value;

/** By the name of the browser's error. It does not tell a cancelled prompt from a missing passkey. */
const failures: Record<string, string | undefined> = {
  NotAllowedError:
    "The passkey prompt was cancelled, timed out or found no passkey. Nothing was changed. Try again.",
  InvalidStateError: "This device already holds one of your passkeys. Use another device or key.",
  SecurityError: "Passkeys work only at Countersign’s public address. Open it there.",
};

function failure(error: unknown): Result<never> {
  const message =
    failures[error instanceof Error ? error.name : ""] ??
    "This browser could not use a passkey that a PIN, fingerprint or face unlocks. Try another browser or device.";
  return { ok: false, code: "prompt_failed", message };
}

/** Calls an action and, if it asks for a passkey, calls it again with the passkey's answer. */
export async function withPasskey<Value>(
  send: (passkey?: Signed) => Promise<Result<Value | Prompt>>,
  signed?: Signed,
): Promise<Result<Value>> {
  const result = await send(signed);
  if (!result.ok) return result;
  const { value } = result;
  if (!isPrompt(value)) return { ok: true, value };
  return startAuthentication({ optionsJSON: value.toSign }).then(
    (assertion) => withPasskey(send, { ticket: value.ticket, assertion }),
    failure,
  );
}

export async function createPasskey(name: string): Promise<Result<void>> {
  const begun = await withPasskey((passkey) => beginPasskeyAction({ passkey }));
  if (!begun.ok) return begun;
  const { ticket, toCreate } = begun.value;
  return startRegistration({ optionsJSON: toCreate }).then(
    (created) => addPasskeyAction({ name, ticket, created }),
    failure,
  );
}
