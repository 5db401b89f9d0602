import { decodeJwt } from "jose";
import NextAuth, { AuthError, customFetch } from "next-auth";
import type { OIDCConfig } from "next-auth/providers";
import type { NextRequest } from "next/server";
import { endSession } from "@/lib/people/sessions";
import { assertionOf } from "@/lib/people/sign-on/claims";
import { callProvider, discover } from "@/lib/people/sign-on/discovery";
import type { Visit } from "@/lib/people/sign-on/identities";
import { providerWithSecret, type Provider } from "@/lib/people/sign-on/provider";
import { isFault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { signInWithProvider } from "@/lib/policy/sign-on";
import { authConfig } from "./auth";
import { currentViewer, ownUrl, sessionToken } from "./viewer";

async function connect(): Promise<{ provider: Provider; oidc: OIDCConfig<object> }> {
  const { clientSecret, ...provider } = await providerWithSecret();
  const { issuer, clientId, scopes } = provider;
  const { authorizationUrl, authMethod } = await discover(issuer);
  const oidc: OIDCConfig<object> = {
    ...{ id: "sso", name: "sso", type: "oidc", issuer, clientId, clientSecret },
    authorization: { url: authorizationUrl, params: { scope: scopes } },
    client: { token_endpoint_auth_method: authMethod },
    checks: ["pkce", "state", "nonce"],
    // The ID token is still checked. This asks for userinfo as well.
    idToken: false,
    profile: () => ({}),
    // undici's types differ from the DOM's, and next-auth passes only an address and options.
    [customFetch]: callProvider as unknown as typeof fetch,
  };
  return { provider, oidc };
}

/** Sets the cookies that the way back is checked against, and says where to send the browser. */
export async function beginSignOn(next?: string): Promise<string> {
  const { signIn } = NextAuth({ ...authConfig(), providers: [(await connect()).oidc] });
  const again = (await currentViewer()) && { prompt: "login", max_age: "0" };
  return (await signIn("sso", { redirect: false, redirectTo: ownUrl(next).href }, again)) as string;
}

/** Leads to the page that was asked for, or back to signing in with the reason. */
export async function finishSignOn(request: NextRequest): Promise<Response> {
  const [present, replaced] = [await currentViewer(), await sessionToken()];
  try {
    const response = await exchange(request, {
      present,
      userAgent: request.headers.get("user-agent"),
    });
    await endSession(replaced);
    return response;
  } catch (error) {
    const asked = request.cookies.getAll().find(({ name }) => name.endsWith("authjs.callback-url"));
    const { pathname, search } = ownUrl(asked?.value);
    const query = new URLSearchParams({ refused: codeOf(error), next: pathname + search });
    if (present) query.set("again", "1");
    return Response.redirect(ownUrl(`/sign-in?${query}`), 303);
  }
}

/** next-auth checks the provider's answer and sets the cookie. What it would only log is thrown. */
async function exchange(request: NextRequest, visit: Visit): Promise<Response> {
  const { provider, oidc } = await connect();
  const failures: Error[] = [];
  const { handlers } = NextAuth({
    ...authConfig(),
    providers: [oidc],
    // Next.js turns 127.0.0.1 in a request's address into localhost. These two keep the public one.
    redirectProxyUrl: ownUrl("/api/auth").href,
    callbacks: {
      redirect: ({ url }) => ownUrl(url).href,
      async jwt({ account, profile = {} }) {
        const assertion = assertionOf(provider, decodeJwt(account?.id_token ?? ""), profile);
        return { sub: await signInWithProvider(assertion, visit) };
      },
    },
    logger: { error: (error) => void failures.push(error) },
  });
  const response = await handlers.GET(request);
  if (failures[0]) throw failures[0];
  return response;
}

function codeOf(error: unknown): string {
  const cause = (error instanceof AuthError && error.cause?.err) || error;
  const code = isFault(cause)
    ? cause.code
    : error instanceof AuthError && error.type === "OAuthCallbackError"
      ? "declined"
      : "failed";
  runtime().log.warn({ err: cause, code }, "Single sign-on was refused");
  return code;
}
