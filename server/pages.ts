import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import { runtime } from "@/lib/platform/runtime";

export interface Address {
  host: string;
  port: number;
  dev: boolean;
}

function contentSecurityPolicy(dev: boolean): string {
  const nonce = `'nonce-${randomBytes(16).toString("base64")}'`;
  return [
    "default-src 'self'",
    `script-src ${nonce} 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // A message's HTML is drawn in a frame that inherits this policy, with its own styles and images.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Next.js, told the public origin so that one build serves any address behind any proxy. */
export async function startPages({
  host,
  port,
  dev,
}: Address): Promise<{ handle: RequestListener; stop(): Promise<void> }> {
  const { url, packageRoot } = runtime().config;
  const origin = new URL(url);
  const ownHost = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    AUTH_URL: url,
    // Where an action's redirect() fetches the next page. Otherwise it tries the public origin's TLS.
    __NEXT_PRIVATE_ORIGIN: `http://${ownHost.includes(":") ? `[${ownHost}]` : ownHost}:${port}`,
  });
  const { default: next } = await import("next");
  const app = next({ dev, dir: packageRoot, hostname: ownHost, port, webpack: true, quiet: !dev });
  // Next.js reports on reading its config, however quiet it is told to be.
  const { log } = console;
  if (!dev) console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  const render = app.getRequestHandler();

  const handle: RequestListener = (request, response) => {
    // Cookies and forms belong to one origin, and people type this one for localhost.
    const typedTheNumber =
      url === `http://localhost:${port}` && request.headers.host === `127.0.0.1:${port}`;
    if (typedTheNumber && request.headers["sec-fetch-mode"] === "navigate") {
      response
        .writeHead(307, { location: url + (request.url?.startsWith("/") ? request.url : "/") })
        .end();
      return;
    }
    if (/%(?![\da-f]{2})/i.test(request.url?.split("?")[0] ?? "")) {
      response.writeHead(400).end("This address has a stray % sign. Check the link.");
      return;
    }
    const policy = contentSecurityPolicy(dev);
    Object.assign(request.headers, {
      "x-forwarded-host": origin.host,
      "x-forwarded-proto": origin.protocol.slice(0, -1),
      // Layouts are not told the address, and need it for the way back after signing in.
      "x-countersign-url": request.url,
      // Next.js takes the nonce for its own scripts from here.
      "content-security-policy": policy,
    });
    response.setHeader("content-security-policy", policy);
    response.setHeader("x-frame-options", "DENY");
    response.setHeader("referrer-policy", "same-origin");
    if (origin.protocol === "https:") {
      response.setHeader("strict-transport-security", "max-age=31536000");
    }
    void render(request, response);
  };
  return { handle, stop: () => app.close() };
}
