import { CountersignError } from "./error.js";
import type { Profile } from "./protocol.js";

export interface Settings {
  /** The server's address. Default: `COUNTERSIGN_URL`. */
  url?: string;
  /** The agent's key. Default: `COUNTERSIGN_KEY`. */
  key?: string;
  /** For every guarded tool that names none. Default: `production`. */
  environment?: string;
  profile?: Profile;
  /** How long a request is sent again while the server is away. Default: 30. */
  retrySeconds?: number;
}

export function serverUrl(text = process.env.COUNTERSIGN_URL): URL {
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new CountersignError(
    "bad_setting",
    "Set COUNTERSIGN_URL, or pass `url`, to the server's address, such as http://localhost:4300.",
  );
}

export function agentKey(text = process.env.COUNTERSIGN_KEY): string {
  const key = text?.trim();
  if (key && /^[!-~]+$/.test(key)) return key;
  throw new CountersignError(
    "bad_setting",
    "Set COUNTERSIGN_KEY, or pass `key`, to this agent's key. The Agents page issues one.",
  );
}

export function duration(name: string, seconds: number): number {
  if (seconds >= 0) return seconds;
  throw new CountersignError("bad_setting", `${name} is ${seconds}. Use 0 or more.`);
}

/** Checked early, because the server sees it only after a person has decided. */
export function wholeSeconds(name: string, seconds: number, { days }: { days: number }): number {
  const most = days * 86_400;
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= most) return seconds;
  throw new CountersignError(
    "bad_setting",
    `${name} is ${seconds}. Use a whole number from 1 to ${most}.`,
  );
}
