import type { Countersign } from "../../countersign.js";
import { messageOf } from "../../error.js";
import { presetOf } from "./preset.js";
import type { Server } from "./server.js";
import { log } from "./wire.js";

/** Offers the owner drafts for today's tools. Gives the link while they are unanswered, and never fails. */
export type Offer = () => Promise<string | undefined>;

export function offering(countersign: Countersign, server: Server): Offer {
  const told = new Set<string>();
  let latest: ReturnType<Offer> = Promise.resolve(undefined);

  function tell(text: string): undefined {
    if (!told.has(text) && !server.upstream.closing.aborted) log(text);
    told.add(text);
  }

  async function send(): ReturnType<Offer> {
    const tools = await server.tools();
    if (tools.size === 0) return;
    for (const name of server.config.keys()) {
      if (!tools.has(name)) tell(`The config names ${name}, which the server does not list.`);
    }
    const preset = presetOf(server.name, tools, server.config);
    const { status, url, leftOut } = await countersign.offerPreset(preset);
    for (const part of leftOut) tell(`Left out of the preset: ${part}`);
    if (status !== "offered") return;
    tell(`The agent's owner can accept drafts for this server's tools at ${url}`);
    return url;
  }

  // In turn, so that the offer which stands is for the latest tools.
  return () =>
    (latest = latest
      .then(send)
      .catch((error: unknown) => tell(`No preset was offered. ${messageOf(error)}`)));
}
