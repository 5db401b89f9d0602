import type { RequestInit, Response } from "undici";
import { z } from "zod";
import { Fault } from "@/lib/platform/fault";
import { callOut, outboundUrl, whyUnreachable } from "@/lib/platform/outbound";

/** An ID token is believed because of who sent it, so only TLS or this machine will do. */
export const providerUrl = outboundUrl.refine(
  (text) => /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/i.test(text),
  "Give an address that starts with https://",
);

export async function callProvider(url: string, init?: RequestInit): Promise<Response> {
  if (!providerUrl.safeParse(url).success) {
    throw new Fault("unavailable", "The provider's addresses must start with https://.");
  }
  return callOut(url, init).catch((error: unknown) => {
    throw new Fault("unavailable", whyUnreachable(new URL(url).host, error));
  });
}

const metadata = z.object({
  issuer: providerUrl,
  authorization_endpoint: providerUrl,
  token_endpoint: providerUrl,
  userinfo_endpoint: providerUrl,
  token_endpoint_auth_methods_supported: z.array(z.string()).default(["client_secret_basic"]),
});

export interface Discovered {
  /** As the provider writes it. */
  issuer: string;
  authorizationUrl: string;
  authMethod: "client_secret_basic" | "client_secret_post";
}

const unslashed = (url: string): string => url.replace(/\/$/, "");

/** What a provider says of itself, or a fault that names what is wrong with it. */
export async function discover(issuer: string): Promise<Discovered> {
  const url = `${unslashed(issuer)}/.well-known/openid-configuration`;
  const unfit = (why: string): Fault => new Fault("unavailable", `${url} ${why}`);
  const response = await callProvider(url);
  const body: unknown = await response.json().catch(() => undefined);
  if (response.status !== 200) throw unfit(`answered ${response.status}. Check the issuer.`);
  const { data, error } = metadata.safeParse(body);
  if (!data) {
    const field = String(error.issues[0]?.path[0] ?? "configuration");
    throw unfit(`gives no usable ${field}. Check that the issuer is an OpenID Connect provider.`);
  }
  if (unslashed(data.issuer) !== unslashed(issuer)) {
    throw unfit(`names another issuer, ${data.issuer}. Use that one if it is your provider.`);
  }
  const authMethod = (["client_secret_basic", "client_secret_post"] as const).find((method) =>
    data.token_endpoint_auth_methods_supported.includes(method),
  );
  if (!authMethod) throw unfit("takes no client secret. Allow client_secret_basic there.");
  return { issuer: data.issuer, authorizationUrl: data.authorization_endpoint, authMethod };
}
