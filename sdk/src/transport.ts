import http from "node:http";
import https from "node:https";
import { CountersignError } from "./error.js";

export interface Request {
  method: "GET" | "POST";
  path: string;
  body?: object;
  /** How long the server may hold the request before it answers. */
  waitSeconds?: number;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

const silenceSeconds = 15;
/** Above every request's timeout: given an equal one, Node keeps a reused socket's shorter timer. */
const idleSeconds = 50;
const maxReplyBytes = 64 * 1024 * 1024;

/** What a restart or a network fault looks like, as opposed to a bad certificate, say. */
const passingFaults = new Set([
  ...["ECONNREFUSED", "ECONNRESET", "ECONNABORTED", "EPIPE", "ETIMEDOUT", "EADDRNOTAVAIL"],
  ...["EHOSTUNREACH", "EHOSTDOWN", "ENETUNREACH", "ENETDOWN", "ENOTFOUND", "EAI_AGAIN"],
]);

/**
 * Sends each request once, on kept-alive connections. `node:http` costs a quarter of the CPU of
 * `fetch`, follows no redirect, and does not keep a process alive for an idle connection.
 */
export function createTransport(url: URL, key: string): (request: Request) => Promise<Reply> {
  const { Agent, request: open } = url.protocol === "https:" ? https : http;
  const agent = new Agent({ keepAlive: true, timeout: idleSeconds * 1000 });
  const root = `${url.pathname.replace(/\/+$/, "")}/api/v1`;
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };

  return async ({ method, path, body, waitSeconds = 0, signal }) => {
    const query = waitSeconds > 0 ? `?wait=${waitSeconds.toFixed(3)}` : "";
    const timeout = Math.ceil(waitSeconds + silenceSeconds) * 1000;
    const options = { method, path: root + path + query, headers, agent, timeout, signal };
    try {
      return await exchange(open(url, options), body && JSON.stringify(body));
    } catch (error) {
      signal?.throwIfAborted();
      // Streams and sockets fail only with errors of this shape.
      throw connectionError(url, error as NodeJS.ErrnoException);
    }
  };
}

function exchange(request: http.ClientRequest, body: string | undefined): Promise<Reply> {
  return new Promise((resolve, reject) => {
    request.on("error", reject);
    request.on("timeout", () => {
      request.destroy(Object.assign(new Error("No answer came"), { code: "ETIMEDOUT" }));
    });
    request.on("response", (response) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on("error", reject);
      response.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > maxReplyBytes) request.destroy(new Error("The reply is too large"));
        else chunks.push(chunk);
      });
      response.on("end", () => {
        const { statusCode: status = 0, headers } = response;
        resolve({ status, headers, text: Buffer.concat(chunks).toString() });
      });
    });
    request.end(body);
  });
}

function connectionError(url: URL, cause: NodeJS.ErrnoException): CountersignError {
  const passing = passingFaults.has(cause.code ?? "");
  const fault = passing ? String(cause.code) : cause.message.trim();
  return new CountersignError(
    passing ? "unreachable" : "bad_reply",
    `Cannot reach Countersign at ${url.origin} (${fault}). ` +
      "Check that it is running and that COUNTERSIGN_URL is its address.",
    { cause },
  );
}
