import { createPublicKey, type JsonWebKey, type KeyObject } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../error.js";
import { ActionTokenError } from "./error.js";

export type FindKey = (id: string) => Promise<KeyObject | undefined>;

/** So long, at most, is a withdrawn key still trusted. */
const freshMilliseconds = 60_000;
/** Tokens that name unknown keys cause no more than one fetch in this time. */
const pauseMilliseconds = 1000;

async function fetchKeys(url: string): Promise<Map<string, KeyObject>> {
  try {
    const reply = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(10_000) });
    if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
    const { keys } = (await reply.json()) as { keys: (JsonWebKey & { kid: string })[] };
    const usable = keys.filter(({ crv }) => crv === "P-256");
    return new Map(usable.map((key) => [key.kid, createPublicKey({ key, format: "jwk" })]));
  } catch (cause) {
    throw new ActionTokenError(
      "keys_unavailable",
      `Countersign's keys could not be read from ${url} (${messageOf(cause)}), so no token can be checked. Try again once they can be.`,
      { cause },
    );
  }
}

/** An issuer's published keys, fetched again when they are old or lack the one asked for. */
export function keySetOf(issuer: string): FindKey {
  let keys = new Map<string, KeyObject>();
  let [triedAt, fetchedAt] = [-Infinity, -Infinity];
  let fetching: Promise<void> | undefined;

  async function refresh(): Promise<void> {
    await sleep(Math.max(0, triedAt + pauseMilliseconds - performance.now()));
    triedAt = performance.now();
    keys = await fetchKeys(`${issuer}/.well-known/jwks.json`);
    fetchedAt = triedAt;
  }

  return async (id) => {
    if (!keys.has(id) || performance.now() - fetchedAt > freshMilliseconds) {
      await (fetching ??= refresh().finally(() => (fetching = undefined)));
    }
    return keys.get(id);
  };
}
