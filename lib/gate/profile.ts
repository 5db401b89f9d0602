import type { Request } from "./content";
import { describeDifferences, differences } from "./differences";
import { canonical, type JsonObject } from "./json";
import { keyOf } from "./key";
import { listOf, type Pin, type RuleDefinition } from "./rule";

type Caller = Pick<Request, "profile" | "keyId">;

export const pinOf = ({ profile, keyId }: Caller): Pin => ({ profile, key: keyId });

/** The order of its tools or repositories makes no other agent of it. */
function tidied(profile: JsonObject = {}): JsonObject {
  const sorted = Object.entries(profile).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.toSorted((a, b) => (canonical(a) < canonical(b) ? -1 : 1)) : value,
  ]);
  return Object.fromEntries(sorted) as JsonObject;
}

export const pinKeyOf = ({ profile, key }: Pin): string =>
  keyOf(tidied(profile), key ?? null).slice(0, 22);

/** What makes a caller another than the pinned one. A pin without a key takes any. */
export function changesSince(pin: Pin, now: Pin): string[] {
  const changed = differences(tidied(pin.profile), tidied(now.profile));
  return [
    ...(changed.length > 0 ? [describeDifferences(changed)] : []),
    ...(pin.key !== undefined && pin.key !== now.key ? ["it uses another key"] : []),
  ];
}

export function whyUnpinned({ pin }: RuleDefinition, now: Pin): string | undefined {
  const [nearest = []] = listOf(pin)
    .map((one) => changesSince(one, now))
    .sort((a, b) => a.join().length - b.join().length);
  return nearest.length > 0
    ? `the agent's profile has changed since the rule was pinned to it (${nearest.join("; ")})`
    : undefined;
}
