import { setTimeout as sleep } from "node:timers/promises";
import { createApi, type Api } from "./api.js";
import { hasCode } from "./error.js";
import { exactObject } from "./json.js";
import type { Profile } from "./protocol.js";
import { agentKey, duration, serverUrl, type Settings } from "./settings.js";
import { createTransport } from "./transport.js";

export interface Connection {
  api: Api;
  environment: string;
  profile?: Profile;
  retrySeconds: number;
  /** The proposal that each of this client's waiting calls follows. */
  waiting: Map<object, string>;
}

interface Patience {
  /** A time up to which to go on, if that is later than `retrySeconds` allows. */
  until?: number;
  signal?: AbortSignal;
}

export function connect(settings: Settings): Connection {
  return {
    api: createApi(createTransport(serverUrl(settings.url), agentKey(settings.key))),
    environment: settings.environment ?? "production",
    profile: settings.profile && exactObject(settings.profile, "profile"),
    retrySeconds: duration("retrySeconds", settings.retrySeconds ?? 30),
    waiting: new Map(),
  };
}

/** Repeats a step for as long as the server is away, within the connection's patience. */
export async function retry<Result>(
  { api, retrySeconds }: Connection,
  step: (api: Api) => Promise<Result>,
  { until = 0, signal }: Patience = {},
): Promise<Result> {
  let giveUpAt: number | undefined;
  for (let backOff = 50; ; backOff = Math.min(backOff * 2, 2000)) {
    try {
      return await step(api);
    } catch (error) {
      if (!hasCode(error, "unreachable")) throw error;
      giveUpAt ??= Math.max(Date.now() + retrySeconds * 1000, until);
      const left = giveUpAt - Date.now();
      if (left <= 0) throw error;
      // The jitter keeps every agent from returning to a restarted server at once.
      const delay = (error.retryAfterSeconds ?? 0) * 1000 + backOff * (0.5 + Math.random() / 2);
      await sleep(Math.min(delay, left), undefined, { signal });
    }
  }
}
