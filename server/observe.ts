import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { currentRequest, type RequestInHand } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { requestSeconds } from "./metrics";

/** Handles a request under an id of its own, and then logs and counts it. */
export function observe(route: string, response: ServerResponse, handle: () => void): void {
  const { log, config } = runtime();
  const request: RequestInHand = { id: randomUUID(), route };
  const started = performance.now();
  response.setHeader("x-request-id", request.id).once("finish", () => {
    request.over = true;
    const { id: requestId, route } = request;
    const { statusCode: status, req } = response;
    const ms = performance.now() - started;
    if (config.metricsToken) requestSeconds.observe({ route, status }, ms / 1000);
    const line = { requestId, method: req.method, route, status, ms: Math.round(ms) };
    log[status >= 500 ? "warn" : "debug"](line, "Answered a request");
  });
  currentRequest.run(request, handle);
}

export function nameRoute(route: string): void {
  const request = currentRequest.getStore();
  if (request) request.route = route;
}
