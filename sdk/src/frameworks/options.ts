import type { Countersign } from "../countersign.js";
import type { CallOptions, Tool } from "../guard.js";
import type { JsonObject } from "../json.js";
import type { Proposal } from "../protocol.js";

export interface GateOptions<PerTool> {
  /** Default: a client made from `COUNTERSIGN_URL` and `COUNTERSIGN_KEY`. */
  countersign?: Countersign;
  /** Options for each tool, or `false` to leave it ungated on purpose. */
  tools?: PerTool;
  /** Called when a call begins to wait in place. A person decides at the proposal's `url`. */
  onPending?: (proposal: Proposal) => unknown;
}

export interface ToolOptions<Params = JsonObject> extends Omit<
  Tool<Params, unknown, object>,
  "run"
> {
  /** The action type. Default: the tool's name. */
  type?: string;
  /** Only a connector may run it. If the type has none, the call fails and nobody is asked. */
  connector?: boolean;
  /** What else goes with the proposal. */
  details?: (
    params: Params,
  ) => Pick<CallOptions, "note" | "uncertainty" | "evidence" | "expiresInSeconds">;
  /** The error in a result, if it says that the action did not happen. */
  errorIn?: (result: unknown) => string | undefined;
}

/** Tools as a list take their options by name. As a record they take them by key, with types. */
export type Toolset<Member> = readonly Member[] | Record<string, Member>;

export type MemberOf<Tools> = Tools extends readonly (infer Member)[] ? Member : Tools[keyof Tools];

export type OptionsByName = Partial<Record<string, ToolOptions | false>>;
