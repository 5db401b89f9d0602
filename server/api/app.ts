import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { HttpBindings } from "@hono/node-server";
import { Hono, type Context } from "hono";
import { holderOfKey, requireAbility, unknownKey } from "@/lib/agents/keys";
import { Fault } from "@/lib/platform/fault";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { keySetPath, publicKeys } from "@/lib/platform/signing-keys";
import { noteTokenUse, tokenUsePath } from "@/lib/proposals/use-token";
import { cibaPaths, createCiba } from "../ciba/app";
import { metricsFor } from "../metrics";
import { nameRoute } from "../observe";
import { discardRest, readBody } from "./body";
import { endpoints, type Endpoint } from "./endpoints";
import { problem } from "./problems";
import { tokenUse, waitQuery } from "./requests";

interface Env {
  Bindings: HttpBindings;
}

const sdkTarball = "countersign-sdk.tgz";

/** Whether a request is for this app. All others are for the pages. */
export function isApiPath(url: string): boolean {
  return [
    "/api/v1/",
    "/healthz",
    "/readyz",
    "/metrics",
    keySetPath,
    tokenUsePath,
    ...Object.values(cibaPaths),
    `/${sdkTarball}`,
  ].some((start) => url.startsWith(start));
}

const bearerOf = (c: Context<Env>): string | undefined =>
  /^Bearer +(\S+)$/i.exec(c.env.incoming.headers.authorization ?? "")?.[1];

async function answer(c: Context<Env>, endpoint: Endpoint): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const key = bearerOf(c);
  if (!key) throw unknownKey();
  const agent = await holderOfKey(key);
  if (endpoint.needs !== "any") await requireAbility(agent, endpoint.needs);
  const read = endpoint.read ?? readBody;
  const body = endpoint.body && parse(endpoint.body, await read(incoming));
  const seconds = endpoint.waits ? parse(waitQuery, c.req.query()).wait : 0;
  const { reply, created } = await endpoint.answer({
    ...{ agent, body, id: c.req.param("id") ?? "" },
    patience: { seconds, onHangUp: (stop) => outgoing.once("close", stop) },
  });
  return c.body(JSON.stringify(reply), created ? 201 : 200, { "content-type": "application/json" });
}

export function createApi(): Hono<Env> {
  const app = new Hono<Env>();
  for (const endpoint of endpoints) {
    const path = `/api/v1${endpoint.path}`;
    app.on(endpoint.method, path, (c) => {
      nameRoute(path);
      return answer(c, endpoint);
    });
  }
  app.get("/api/v1/openapi.json", async (c) => {
    const { openApiDocument } = await import("./openapi");
    return c.json(openApiDocument());
  });
  app.get(keySetPath, async (c) =>
    c.json(await publicKeys(), 200, { "cache-control": "public, max-age=60" }),
  );
  app.post(tokenUsePath, async (c) => {
    const { token } = parse(tokenUse, await readBody(c.env.incoming));
    return c.json({ first: await noteTokenUse(token) });
  });
  app.route("/", createCiba());
  app.get("/healthz", async (c) => {
    await runtime().pool.query("SELECT 1");
    return c.json({ status: "ok" });
  });
  app.get("/readyz", async (c) => {
    if (runtime().draining) return c.json({ status: "draining" }, 503);
    return runtime()
      .pool.query("SELECT 1")
      .then(
        () => c.json({ status: "ready" }),
        () => c.json({ status: "no_database" }, 503),
      );
  });
  app.get("/metrics", (c) => metricsFor(bearerOf(c)));
  app.get(`/${sdkTarball}`, async (c) => {
    const tarball = await readFile(join(runtime().config.packageRoot, "dist", sdkTarball));
    return c.body(tarball, 200, { "content-type": "application/gzip" });
  });
  app.notFound(() =>
    problem(new Fault("not_found", "There is no such call. See /api/v1/openapi.json.")),
  );
  app.onError(async (error, c) => {
    await discardRest(c.env.incoming);
    return problem(error);
  });
  return app;
}
