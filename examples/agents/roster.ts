import { accessAgent } from "./access";
import { assistantAgent } from "./assistant";
import { codingAgent } from "./coding";
import { marketingAgent } from "./marketing";
import { migrationAgent } from "./migration";
import type { Agent } from "./pursue";
import { releaseAgent } from "./release";
import { supportAgent } from "./support";

/** The demo's agents, by the names that they are registered under. */
export const roster = new Map<string, Agent>([
  ["support", supportAgent],
  ["marketing", marketingAgent],
  ["release", releaseAgent],
  ["coding", codingAgent],
  ["migration", migrationAgent],
  ["access", accessAgent],
  ["assistant", assistantAgent],
]);
