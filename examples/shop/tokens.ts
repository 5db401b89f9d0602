import { actionVerifier } from "@countersign/sdk/verify";
import type { MiddlewareHandler } from "hono";
import { refundRequest } from "./store";

/** The `audience` to give `billing.refund`. */
export const shopAudience = "sample-shop";

/** Lets a refund through only with the support agent's token for exactly that refund. */
export function demandToken(issuer: string): MiddlewareHandler {
  const verify = actionVerifier({ issuer, audience: shopAudience, agents: ["support"] });
  return async (c, next) => {
    // The body as it came, since the shop's defaults were no part of what was approved.
    const params = await c.req.json<object>();
    const target = { type: "order", id: refundRequest.parse(params).order };
    await verify(c.req.header("countersign-token"), { type: "billing.refund", target, params });
    await next();
  };
}
