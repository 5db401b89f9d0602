import { z } from "zod";
import type { Action } from "@/lib/gate/action";
import { parse } from "@/lib/platform/parse";
import { action, jsonObject } from "../api/requests";
import { jsonParameter, reading, type Form } from "./form";

export interface Details {
  action: Action;
  /** Its params stood beside `type`, where RFC 9396 puts a type's own fields. */
  flat: boolean;
}

const advice = 'Send a list of exactly one action, as in [{"type": "billing.refund", ...}]';
const oneEntry = z.tuple(
  [
    jsonObject
      .refine((entry) => !("onBehalfOf" in entry), "Send onBehalfOf as the parameter login_hint")
      .refine((entry) => !("facts" in entry), "Send facts as a parameter of its own"),
  ],
  advice,
);

/** The action that `authorization_details` names. No member is dropped: it is bound or refused. */
export function readDetails(form: Form, onBehalfOf: string | undefined): Details {
  const [name, code] = ["authorization_details", "invalid_authorization_details"];
  const [entry] = jsonParameter(form, name, oneEntry, code);
  const { type, environment, target, notBefore, ...rest } = entry;
  const flat = !("params" in rest);
  const given = {
    type,
    environment,
    target,
    notBefore,
    onBehalfOf,
    ...(flat ? { params: rest } : rest),
  };
  // The gate compares actions key by key, so what is absent must have no key.
  const present = Object.entries(given).filter(([, value]) => value !== undefined);
  return { action: reading(name, code, () => parse(action, Object.fromEntries(present))), flat };
}

/** In the shape that the client used, so that it finds a narrowed value where it put its own. */
export function writeDetails({ action, flat }: Details): object[] {
  const { type, environment, target, notBefore, params } = action;
  return [{ type, environment, target, notBefore, ...(flat ? params : { params }) }];
}
