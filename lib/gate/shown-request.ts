import type { Definition } from "./action-type";
import type { Call, ConnectorDefinition } from "./connector";
import { requestOf } from "./http-request";
import { valueAt } from "./path";
import { secretMark, withoutSecrets } from "./secrets";
import { slot } from "./template";

export type ShownRequest = { text: string } | { problem: string };

const markInForm = new URLSearchParams({ "": secretMark }).toString().slice(1);

/** A connector's write as a person reads it. Secrets are masked before anything is encoded. */
export function shownRequest(
  connector: ConnectorDefinition,
  call: Call,
  whole: Parameters<typeof requestOf>[2],
  type: Definition,
): ShownRequest {
  const scope = withoutSecrets(type, whole);
  // A path into a secret leads nowhere once that is masked, so the mark goes in the template.
  const marked = JSON.stringify({ ...connector, run: call }).replace(slot, (text, path: string) =>
    valueAt(scope, path) === undefined && valueAt(whole, path) !== undefined ? secretMark : text,
  );
  const masked = JSON.parse(marked) as ConnectorDefinition; // Only text within its strings changed.
  const request = requestOf(masked, masked.run, scope);
  if ("problem" in request) return request;
  const { method, url, headers, body } = request;
  const lines = [
    `${method} ${url}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ...(body ? ["", body] : []),
  ];
  return { text: lines.join("\n").replaceAll(markInForm, secretMark) };
}
