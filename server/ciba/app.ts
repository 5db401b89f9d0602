import type { HttpBindings } from "@hono/node-server";
import { Hono, type Context } from "hono";
import { requireAbility, type Ability, type KeyHolder } from "@/lib/agents/keys";
import { runtime } from "@/lib/platform/runtime";
import { keySetPath, publicKeys } from "@/lib/platform/signing-keys";
import { authenticate } from "./client";
import { oauthError } from "./errors";
import { readForm, type Form } from "./form";
import { grantType, poll } from "./poll";
import { start } from "./start";

interface Env {
  Bindings: HttpBindings;
}

export const cibaPaths = {
  discovery: "/.well-known/openid-configuration",
  start: "/oauth/backchannel",
  poll: "/oauth/token",
};

async function metadata(issuer: string): Promise<object> {
  const { keys } = await publicKeys();
  return {
    issuer,
    backchannel_authentication_endpoint: issuer + cibaPaths.start,
    token_endpoint: issuer + cibaPaths.poll,
    jwks_uri: issuer + keySetPath,
    grant_types_supported: [grantType],
    backchannel_token_delivery_modes_supported: ["poll"],
    backchannel_user_code_parameter_supported: false,
    token_endpoint_auth_methods_supported: ["client_secret_basic", "client_secret_post"],
    scopes_supported: ["openid"],
    response_types_supported: [],
    subject_types_supported: ["public"],
    id_token_signing_alg_values_supported: [...new Set(keys.map(({ alg }) => alg))],
  };
}

const endpoint =
  (needs: Ability, answer: (client: KeyHolder, form: Form) => Promise<object>) =>
  async (c: Context<Env>): Promise<Response> => {
    const form = await readForm(c.env.incoming);
    const client = await authenticate(c.req.header("authorization"), form);
    await requireAbility(client, needs);
    return c.json(await answer(client, form));
  };

/** OpenID CIBA in poll mode. A request is a proposal, and the poll that succeeds redeems it. */
export function createCiba(): Hono<Env> {
  const app = new Hono<Env>();
  app.get(cibaPaths.discovery, async (c) => c.json(await metadata(runtime().config.url)));
  app.post(cibaPaths.start, endpoint("propose", start));
  app.post(cibaPaths.poll, endpoint("execute", poll));
  app.onError(oauthError);
  return app;
}
