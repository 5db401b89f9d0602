import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { faultOf } from "../api/problems";

/** The standard's code and status for the faults that the API also has. Any other is a 400. */
const translations: Record<string, [error: string, status: ContentfulStatusCode]> = {
  unauthorized: ["invalid_client", 401],
  out_of_scope: ["unauthorized_client", 400],
  invalid_input: ["invalid_authorization_details", 400],
  too_large: ["invalid_request", 413],
  denied: ["access_denied", 403],
  agent_paused: ["access_denied", 403],
  too_many_open: ["temporarily_unavailable", 429],
  busy: ["temporarily_unavailable", 503],
  unavailable: ["temporarily_unavailable", 503],
  internal: ["server_error", 500],
};

const credentialsAdvice =
  "The client is unknown, or its key is wrong, replaced or revoked. Send an agent's name as the client id, and its key as the secret.";

/** An RFC 6749 error. Its description may hold only some of ASCII, so `detail` has the exact text. */
export function oauthError(thrown: unknown, c: Context): Response {
  const { code, message, extra } = faultOf(thrown);
  const [error, status] = translations[code] ?? [code, 400];
  const detail = status === 401 ? credentialsAdvice : message;
  const description = detail
    .replace(/["“”‘’]/g, "'")
    .replaceAll("→", "->")
    .replace(/[^ -~]|\\/gu, "?");
  if (status === 401 && c.req.header("authorization")) {
    c.header("www-authenticate", 'Basic realm="Countersign"');
  }
  if (error === "temporarily_unavailable") c.header("retry-after", "1");
  return c.json({ error, error_description: description, detail, ...extra }, status);
}
