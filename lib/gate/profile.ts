import type { Request } from "./content";
import { brief, describeDifferences, differences, listed, type Difference } from "./differences";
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

/** A list is told by what it has gained and lost, since "12 items → 12 items" says nothing. */
function describeChange(change: Difference): string {
  const { path, before, after } = change;
  if (!Array.isArray(before) || !Array.isArray(after)) return describeDifferences([change]);
  const only = (verb: string, these: unknown[], those: unknown[]): string[] => {
    const others = new Set(those.map(canonical));
    const items = these.map(canonical).filter((item) => !others.has(item));
    return items.length > 0 ? [`${verb} ${listed(items, brief)}`] : [];
  };
  const moves = [...only("gained", after, before), ...only("lost", before, after)];
  return moves.length > 0 ? `${brief(path)} ${moves.join(" and ")}` : describeDifferences([change]);
}

/** What makes a caller another than the pinned one. A pin without a key takes any. */
export function changesSince(pin: Pin, now: Pin): string[] {
  const changed = differences(tidied(pin.profile), tidied(now.profile));
  return [
    ...(changed.length > 0 ? [listed(changed, describeChange)] : []),
    ...(pin.key !== undefined && pin.key !== now.key ? ["it uses another key"] : []),
  ];
}

/** Against the nearest of its pins. */
export function whyUnpinned({ pin }: Pick<RuleDefinition, "pin">, now: Pin): string | undefined {
  const [nearest = []] = listOf(pin)
    .map((one) => changesSince(one, now))
    .sort((a, b) => a.join().length - b.join().length);
  return nearest.length > 0
    ? `the agent's profile has changed since the rule was pinned to it (${nearest.join("; ")})`
    : undefined;
}
