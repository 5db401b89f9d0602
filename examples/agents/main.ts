import { Countersign } from "@countersign/sdk";
import { z } from "zod";
import { shopClient } from "../shop/client";
import { supportAgent } from "./support";

const agents = { support: supportAgent };

try {
  const { shopUrl, keys } = readSettings();
  await Promise.all(
    Object.entries(agents).map(([name, agent]) => {
      const key = keys[name];
      if (!key) throw new Error(`COUNTERSIGN_KEYS has no key for "${name}". Add one.`);
      const say = (line: string): void => console.log(`${name}: ${line}`);
      return agent(new Countersign({ key }), shopClient(shopUrl), say);
    }),
  );
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}

function readSettings(): { shopUrl: string; keys: Record<string, string> } {
  const { SHOP_URL: shopUrl, COUNTERSIGN_KEYS = "" } = process.env;
  if (!shopUrl) throw new Error("Set SHOP_URL to the address that the sample shop printed.");
  try {
    return { shopUrl, keys: z.record(z.string(), z.string()).parse(JSON.parse(COUNTERSIGN_KEYS)) };
  } catch {
    throw new Error('Set COUNTERSIGN_KEYS to JSON with a key for each agent: {"support": "…"}.');
  }
}
