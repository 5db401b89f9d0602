import type { Call, ConnectorDefinition } from "./connector";
import type { Json } from "./json";
import type { Scope } from "./scope";
import { fillJson, fillText, Unfit } from "./template";

/** All that is sent but the credential. The same inputs always give the same bytes. */
export interface HttpRequest {
  method: Call["method"];
  url: string;
  headers: Record<string, string>;
  body?: string;
}

function inPath(text: string, path: string): string {
  // Some servers decode a slash before they route, and some strip a dot or a space at the end.
  if (/[/\\\p{Cc}]|^[. ]*$|^\.\.?;|%(2[ef]|5c)/iu.test(text))
    throw new Unfit(
      `${path} goes into an address, so it cannot be empty or dots, nor hold a slash`,
    );
  return encodeURIComponent(text);
}

function inHeader(text: string, path: string): string {
  if (/[^ -~]|^ | $/.test(text))
    throw new Unfit(`${path} goes into a header, so it must be printable ASCII on one line`);
  return text;
}

/** Nested as `metadata[key]=value`. A form has no way to say null, or that a list is empty. */
function pairsOf(value: Json, name: string): [string, string][] {
  if (typeof value !== "object") return [[name, String(value)]];
  const entries = Object.entries(value ?? {});
  if (name && entries.length === 0)
    throw new Unfit(`${name} is null or empty, which a form cannot say`);
  return entries.flatMap(([key, inner]) => {
    if (name && /[[\]]|^$/.test(key))
      throw new Unfit(`${name} has a key that is empty or holds a bracket`);
    return pairsOf(inner, name ? `${name}[${key}]` : key);
  });
}

const asForm = (value: Json): string => new URLSearchParams(pairsOf(value, "")).toString();

export function requestOf(
  connector: ConnectorDefinition,
  call: Call,
  scope: Scope & { idempotencyKey?: string },
): HttpRequest | { problem: string } {
  try {
    const query = asForm(fillJson(call.query ?? {}, scope) ?? {});
    const body = call.body && fillJson(call.body, scope);
    const isForm = connector.encoding === "form";
    const writes = [connector.run, connector.dryRun, connector.draft].includes(call);
    const headers = Object.entries({ ...connector.headers, ...call.headers }).map(
      ([name, template]) => [name, fillText(template, scope, inHeader)] as const,
    );
    return {
      method: call.method,
      url: connector.url + fillText(call.path, scope, inPath) + (query && `?${query}`),
      headers: {
        accept: "application/json",
        ...(body && {
          "content-type": isForm ? "application/x-www-form-urlencoded" : "application/json",
        }),
        ...Object.fromEntries(headers),
        ...(writes && { [connector.idempotency.header]: scope.idempotencyKey ?? "" }),
      },
      body: body ? (isForm ? asForm(body) : JSON.stringify(body)) : undefined,
    };
  } catch (error) {
    if (error instanceof Unfit)
      return {
        problem: `The connector for ${connector.type} cannot make its request: ${error.message}.`,
      };
    throw error;
  }
}
