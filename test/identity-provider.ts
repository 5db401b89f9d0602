import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const loginPage = `<!doctype html><title>Provider</title><form method="post">
  <label>Subject <input name="subject"></label>
  <button>Continue</button> <button name="decline" value="1">Decline</button></form>`;

/** A real OpenID Connect provider. Unless told otherwise, it gives claims only at userinfo. */
export async function startProvider(redirectUrl: string, authMethod = "client_secret_basic") {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const [clientId, clientSecret] = ["countersign", "a secret: with +odd% characters"];
  /** Each subject's claims. */
  const accounts = new Map<string, object>();
  /** The query of each request to sign someone in. */
  const requests: Record<string, string>[] = [];
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: clientId,
        client_secret: clientSecret,
        redirect_uris: [redirectUrl],
        token_endpoint_auth_method: authMethod,
      },
    ],
    clientAuthMethods: [authMethod],
    claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
    pkce: { required: () => true },
    // Its own pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, { error }) => void (context.body = error),
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });

  async function interact(request, response) {
    if (request.method === "GET") {
      return response.setHeader("content-type", "text/html").end(loginPage);
    }
    const form = new URLSearchParams(await text(request));
    if (form.has("decline")) {
      return provider.interactionFinished(request, response, { error: "access_denied" });
    }
    const accountId = form.get("subject");
    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    // Left to itself, it takes a secret in either place.
    if (
      pathname === "/token" &&
      "authorization" in request.headers !== (authMethod === "client_secret_basic")
    ) {
      return void response.writeHead(401).end();
    }
    if (pathname === "/auth") requests.push(Object.fromEntries(searchParams));
    void (pathname.startsWith("/interaction/") ? interact : serve)(request, response);
  });

  return {
    accounts,
    requests,
    settings: {
      ...{ issuer, clientId, clientSecret, label: "Use single sign-on" },
      ...{ scopes: "openid email profile", groupsClaim: "groups", mappings: [] },
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
