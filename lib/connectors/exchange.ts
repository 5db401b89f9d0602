import type { Call, Connector } from "@/lib/gate/connector";
import { maskOf } from "@/lib/gate/echoes";
import { requestOf } from "@/lib/gate/http-request";
import type { Json } from "@/lib/gate/json";
import { secondsIn } from "@/lib/gate/clocks";
import { withLongNumbersQuoted } from "@/lib/platform/exact-json";
import { Fault } from "@/lib/platform/fault";
import { callOut, wasNeverSent, whyUnreachable } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import { unseal } from "@/lib/platform/secrets";

export interface Reply {
  status: number;
  headers: Json;
  /** As text, if it is not JSON. A number that a double would change is text too. */
  body: Json;
}

/** With no reply, `sent` says whether the destination may have had the request. */
export type Answer = Reply | { status?: undefined; problem: string; sent: boolean };

export const timeoutOf = ({ timeout }: Connector): number => secondsIn(timeout) ?? 0;
export const isOk = ({ status = 0 }: Answer): boolean => status >= 200 && status < 300;

export function describeAnswer({ url }: Connector, answer: Answer): string {
  return answer.status === undefined
    ? answer.problem
    : `${new URL(url).host} answered ${answer.status}.`;
}

function bodyOf(text: string): Json {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return JSON.parse(withLongNumbersQuoted(text)) as Json;
}

/**
 * Makes a request ready, and gives the function that sends it. All that can go wrong before
 * sending does so here, as a fault.
 */
export async function prepare(
  connector: Connector,
  call: Call,
  scope: Parameters<typeof requestOf>[2],
): Promise<() => Promise<Answer>> {
  const request = requestOf(connector, call, scope);
  if ("problem" in request) throw new Fault("invalid_input", request.problem);
  const stored = await runtime().db.connectorVersion.findFirst({
    where: { id: connector.id, inForce: true },
    select: { credential: true },
  });
  if (!stored) throw new Fault("busy", "The connector has just been changed. Try again.");
  const credential = stored.credential && unseal("connector", stored.credential);
  const { header, scheme } = connector.auth;
  const headers = {
    ...request.headers,
    ...(credential && { [header]: scheme ? `${scheme} ${credential}` : credential }),
  };
  // A destination may quote the request in its reply.
  const discreet = maskOf(credential ? [credential] : [], "(credential)");
  // It runs from here, so that a process that stalls cannot send after its lease has ended.
  const signal = AbortSignal.timeout(timeoutOf(connector) * 1000);

  return async () => {
    try {
      const response = await callOut(request.url, { ...request, headers, signal });
      return {
        status: response.status,
        headers: discreet(Object.fromEntries(response.headers)),
        body: discreet(bodyOf(await response.text())),
      };
    } catch (error) {
      return {
        problem: whyUnreachable(new URL(connector.url).host, error),
        sent: !wasNeverSent(error),
      };
    }
  };
}
