import type { Definition } from "@/lib/gate/action-type";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import type { Form } from "./form";

/** CIBA must return a token. For a type with no audience it is for the issuer, which takes none. */
export const audienceOf = ({ audience }: Definition): string => audience ?? runtime().config.url;

/** A client never chooses where its token is good, since no reviewer or rule would have granted that. */
export function requireOwnAudience(form: Form, { type, audience }: Definition): void {
  if (!form.has("resource") || form.get("resource") === audience) return;
  throw new Fault(
    "invalid_target",
    audience
      ? `resource: A token for ${type} is for ${audience}. Send that, or none.`
      : `resource: The action type ${type} has no audience. Ask its owner to give it one, or send no resource.`,
  );
}
