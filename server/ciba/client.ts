import { holderOfKey, requireLiveKey, unknownKey, type KeyHolder } from "@/lib/agents/keys";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { formDecode, type Form } from "./form";

function credentialsIn(header: string | undefined, form: Form): (string | undefined)[] {
  const basic = /^Basic +(\S+)$/i.exec(header ?? "")?.[1];
  if (!basic) return [form.get("client_id"), form.get("client_secret")];
  if (form.has("client_secret")) {
    throw new Fault("invalid_request", "Send the secret in the header or the body, not both.");
  }
  const [name, key] = Buffer.from(basic, "base64").toString().split(":").map(formDecode);
  return (form.get("client_id") ?? name) === name ? [name, key] : [];
}

/** The client's id is an agent's name, and its secret is one of that agent's keys. */
export async function authenticate(header: string | undefined, form: Form): Promise<KeyHolder> {
  const [name, key] = credentialsIn(header, form);
  if (!name || !key) throw unknownKey();
  const holder = await holderOfKey(key);
  const [agent] = await Promise.all([
    runtime().db.agent.findUnique({ where: { id: holder.id }, select: { name: true } }),
    requireLiveKey(holder),
  ]);
  if (agent?.name !== name) throw unknownKey();
  return holder;
}
