import { Countersign } from "@countersign/sdk";
import { z } from "zod";
import { shopClient } from "../shop/client";
import { returnsAgent } from "./returns";
import { roster } from "./roster";

// Unlike the others, this one needs an admin to have added its connector.
const agents = new Map([...roster, ["returns", returnsAgent]]);

try {
  const { shopUrl, keys } = readSettings();
  await Promise.all(
    Object.entries(keys).map(([name, key]) => {
      const agent = agents.get(name);
      if (!agent) {
        const names = [...agents.keys()].join(", ");
        throw new Error(
          `COUNTERSIGN_KEYS names "${name}", which is no agent. Use any of: ${names}.`,
        );
      }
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
    const keys = z.record(z.string(), z.string()).refine((all) => Object.keys(all).length > 0);
    return { shopUrl, keys: keys.parse(JSON.parse(COUNTERSIGN_KEYS)) };
  } catch {
    throw new Error(
      'Set COUNTERSIGN_KEYS to JSON with the key of each agent to run: {"support": "…"}.',
    );
  }
}
