import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createApi } from "@/server/api/app";
import { packageRoot } from "./command";

export interface Reply {
  /** `granted`, `refused`, or what went wrong in some other way. */
  verdict: string;
  text: string;
  headers: Headers;
}

/** Calls one page, endpoint or server action with a caller's headers. */
export type Call = (credentials: object, input?) => Promise<Reply>;

const manifest = (name: string) =>
  JSON.parse(readFileSync(join(packageRoot, ".next", name), "utf8"));
const refusals = { codes: ["unauthorized", "forbidden", "not_found"], statuses: [401, 403, 404] };
/** An editor is told of a rule or type that is not theirs as of any other mistake in a draft. */
const mistakes = /"mistakes":\[\{/;

/** All that the service answers, by its name in the table, from the build and the API's router. */
export async function discover(url: string): Promise<Map<string, Call>> {
  const calls = new Map<string, Call>();
  function add(name: string, call: Call) {
    if (calls.has(name)) throw new Error(`Two things are called ${name}. Rename one.`);
    calls.set(name, call);
  }
  for (const { method, path } of createApi().routes)
    add(`${method} ${path}`, request(url, method, path));

  const paths: Record<string, string> = manifest("app-path-routes-manifest.json");
  for (const [file, path] of Object.entries(paths)) {
    // Next.js's own pages for an unknown address and a crash.
    if (["/_not-found", "/_global-error"].includes(path)) continue;
    for (const method of file.endsWith("/page") ? ["GET"] : await methodsAt(url + path)) {
      add(`${method} ${path}`, request(url, method, path));
    }
  }

  const { node } = manifest("server/server-reference-manifest.json");
  for (const [id, { exportedName, workers }] of Object.entries(node)) {
    add(exportedName, action(url, paths[Object.keys(workers)[0]!.replace(/^app/, "")]!, id));
  }
  return calls;
}

async function methodsAt(url: string) {
  const allowed = (await fetch(url, { method: "OPTIONS" })).headers.get("allow");
  if (!allowed) throw new Error(`${url} does not say which methods it takes.`);
  return allowed.split(", ").filter((method) => !["HEAD", "OPTIONS"].includes(method));
}

function request(origin: string, method: string, path: string): Call {
  return async (credentials, { id, query, body, form } = {}) => {
    const url = new URL(path.replace(/:\w+|\[[^/]+\]/, id), origin);
    url.search = new URLSearchParams(query).toString();
    // An OAuth client sends a form, with its key as the secret.
    const { authorization = "" } = credentials as { authorization?: string };
    const [type, sent] = form
      ? [
          "x-www-form-urlencoded",
          new URLSearchParams({ ...form, client_secret: authorization.replace("Bearer ", "") }),
        ]
      : ["json", JSON.stringify(body)];
    const send = (to: URL) =>
      fetch(to, {
        ...{ method, body: sent, redirect: "manual" },
        headers: { ...credentials, origin, "content-type": `application/${type}` },
      });
    let response = await send(url);
    const onward = new URL(response.headers.get("location") ?? url, origin);
    const isSentAway = [url, onward].filter((one) => one.pathname === "/sign-in").length === 1;
    if (onward.href !== url.href && onward.origin === origin && !isSentAway) {
      response = await send(onward);
    }
    const { status, headers } = response;
    const text = await textOf(response);
    // A streamed page has sent its 200 before it refuses, with a lock or "not found".
    const saysNo = /lucide-(lock|search-x) size-5|NEXT_HTTP_ERROR_FALLBACK;404/;
    const isRefusal =
      isSentAway || refusals.statuses.includes(status) || saysNo.test(text) || mistakes.test(text);
    const verdict = isRefusal
      ? "refused"
      : status < 400
        ? "granted"
        : `${status} ${text.slice(0, 300)}`;
    return { verdict, text, headers };
  };
}

/** Of a stream that never ends, the first event. */
async function textOf(response: Response) {
  if (response.headers.get("content-type") !== "text/event-stream") return response.text();
  const reader = response.body!.getReader();
  const { value } = await reader.read();
  await reader.cancel();
  return Buffer.from(value!).toString();
}

/** The POST that a page would send, whether or not the caller could open that page. */
function action(origin: string, path: string, id: string): Call {
  return async (credentials, input) => {
    const response = await fetch(origin + path, {
      ...{ method: "POST", redirect: "manual" },
      headers: { ...credentials, origin, "next-action": id, accept: "text/x-component" },
      body: JSON.stringify(input === undefined ? [] : [input]),
    });
    const { headers } = response;
    const text = await response.text();
    const code = /^\w+:\{"ok":false,"code":"(\w+)"/m.exec(text)?.[1];
    const ran = /^\w+:\{"ok":true/m.test(text) || headers.has("x-action-redirect");
    const isRefusal = code ? refusals.codes.includes(code) : mistakes.test(text);
    return { verdict: isRefusal ? "refused" : ran ? "granted" : text.slice(-300), text, headers };
  };
}
