import { verify } from "node:crypto";
import { isObject } from "../json.js";
import { ActionTokenError } from "./error.js";
import type { FindKey } from "./key-set.js";

export interface Details {
  type: string;
  environment: string;
  onBehalfOf?: string;
  digest: string;
}

export interface Claims {
  iss: string;
  aud: string;
  sub: string;
  jti: string;
  iat: number;
  exp: number;
  authorization_details: [Details];
}

function decoded(part: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(Buffer.from(part, "base64url").toString());
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** The claims of an action token that one of the issuer's keys has signed. */
export async function signedClaims(token: string, findKey: FindKey): Promise<Claims> {
  const [, head = "", body = "", signature = ""] =
    /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(token) ?? [];
  const { alg, typ, kid } = decoded(head);
  const key =
    alg === "ES256" && typ === "action+jwt" && typeof kid === "string" && (await findKey(kid));
  const [text, bytes] = [Buffer.from(`${head}.${body}`), Buffer.from(signature, "base64url")];
  if (!key || !verify("sha256", text, { key, dsaEncoding: "ieee-p1363" }, bytes)) {
    throw new ActionTokenError(
      "token_invalid",
      "This is not an action token that Countersign signed. Send the `token` of the redemption as it came.",
    );
  }
  return decoded(body) as unknown as Claims; // Countersign signs no other shape under this `typ`.
}
