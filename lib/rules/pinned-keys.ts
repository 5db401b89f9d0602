import { lapseOf, listOf, noStrikes } from "@/lib/gate/rule";
import { databaseTime } from "@/lib/platform/audit";
import { currentRulebook } from "./rulebook";

/** By a key's id, the rules that are pinned to it and so would ask about a call with a new one. */
export type PinnedKeys = Partial<Record<string, string[]>>;

export async function rulesPinnedTo(keys: { id: string }[]): Promise<PinnedKeys> {
  const [{ rules }, now] = await Promise.all([currentRulebook(), databaseTime()]);
  const pinned = rules.filter((rule) => rule.pin && !lapseOf(rule, noStrikes, now));
  return Object.fromEntries(
    keys.map(({ id }) => [
      id,
      pinned.flatMap(({ name, pin }) => (listOf(pin).some(({ key }) => key === id) ? name : [])),
    ]),
  );
}
