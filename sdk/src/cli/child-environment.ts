import { agentKey } from "../settings.js";

/**
 * Everything but the agent's key, under whatever name. With it, a child could report its own
 * outcome or propose in the agent's name.
 */
export function childEnvironment(): NodeJS.ProcessEnv {
  const key = agentKey();
  const kept = Object.entries(process.env).filter(([, value]) => !value?.includes(key));
  return Object.fromEntries(kept) as NodeJS.ProcessEnv;
}
