import { isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector, fetch, type RequestInit, type Response } from "undici";
import { z } from "zod";
import { reachableAddresses } from "./addresses";
import { isFault } from "./fault";

export const outboundSeconds = 15;
const longestReplyBytes = 4 * 1024 * 1024;

/** An address that a user gives for Countersign to call. */
export const outboundUrl = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, error: "Give a whole address that starts with https://" }))
  .refine((text) => {
    const url = URL.parse(text);
    return !url?.username && !url?.password;
  }, "Leave the user name and password out of the address");

const lookup: LookupFunction = (host, _, done) =>
  void reachableAddresses(host).then(
    (addresses) => done(null, addresses),
    (error: unknown) => done(error as Error, []),
  );

const connect = buildConnector({ lookup, autoSelectFamily: true });

const dispatcher = new Agent({
  connect: (options, done) =>
    connect(options, (...result) => {
      if (result[0]) Object.assign(result[0], { neverSent: true });
      done(...result);
    }),
  maxResponseSize: longestReplyBytes,
});

/** Whether a call failed before there was a connection to send it on. */
export function wasNeverSent(error: unknown): boolean {
  return isFault(error) || (error instanceof Error && "neverSent" in error);
}

/** The one way to call an address that a user gave. A redirect is returned, and never followed. */
export async function callOut(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { hostname, port } = new URL(url);
  // An address that is already a number is never looked up.
  if (isIP(hostname) || hostname.startsWith("[")) await reachableAddresses(hostname, port);
  const signal = init.signal ?? AbortSignal.timeout(outboundSeconds * 1000);
  return fetch(url, { ...init, signal, dispatcher, redirect: "manual" }).catch((error: unknown) => {
    throw (error as Error).cause ?? error;
  });
}

const causes: Partial<Record<string, string>> = {
  ENOTFOUND: "its name is not known",
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it broke the connection",
  UND_ERR_SOCKET: "it broke the connection",
  UND_ERR_CONNECT_TIMEOUT: "it did not answer in time",
  UND_ERR_RES_EXCEEDED_MAX_SIZE: "its reply was over 4 MiB",
  TimeoutError: "it did not answer in time",
};

/** Why a call got no answer, fit to show. It quotes nothing that was sent. */
export function whyUnreachable(host: string, error: unknown): string {
  if (isFault(error)) return error.message;
  const { code, name } = error as NodeJS.ErrnoException;
  const kind = typeof code === "string" ? code : name;
  return `No answer from ${host}: ${causes[kind] ?? kind}.`;
}

/** The seconds that a reply asks to be left alone, up to a day. */
export function retryAfterOf({ headers }: Response): number | undefined {
  const given = headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(given) ? Number(given) : (Date.parse(given) - Date.now()) / 1000;
  return seconds > 0 ? Math.min(seconds, 86_400) : undefined;
}
