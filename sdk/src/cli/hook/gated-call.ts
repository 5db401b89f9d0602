import type { JsonObject } from "../../json.js";
import type { Target } from "../../protocol.js";
import type { HookEvent } from "./event.js";
import type { Write } from "./files.js";
import type { Places } from "./places.js";

/** One of Claude Code's tool calls as an action, and the way back from an action to a call. */
export interface GatedCall {
  type: string;
  params: JsonObject;
  note?: string;
  /** It throws for params that no call could carry out, which a reviewer's edit may ask for. */
  target: (params: JsonObject) => Target;
  facts: (params: JsonObject) => JsonObject;
  /** The tool's input that does exactly what the granted params show. */
  inputOf: (params: JsonObject, facts: JsonObject) => JsonObject;
  leaseSeconds?: number;
  onlyReads?: boolean;
  writeOf?: (params: JsonObject, facts: JsonObject) => Write;
}

export type Translator = (event: HookEvent, places: Places) => GatedCall | undefined;
