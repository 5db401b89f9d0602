import type { Report } from "@/lib/policy/backtest-report";
import { counted } from "../../ui/words";

export const effectWords = {
  allow: {
    did: "allowed",
    against: "that a person refused or reduced, or that led to an incident",
    clear: "It allows nothing that a person refused or reduced, or that led to an incident.",
  },
  ask: {
    did: "asked about",
    against: "that a rule let through",
    clear: "It asks about nothing that a rule let through.",
  },
  deny: {
    did: "stopped",
    against: "that a person or a rule granted",
    clear: "It stops nothing that a person or a rule granted.",
  },
};

/** What the draft would have done to people's attention. */
export function headlineOf({
  effect,
  considered,
  asked,
  saved,
  conflicts,
  unreadable,
  days,
}: Report): string {
  if (considered === 0 && unreadable > 0)
    return "You may read none of the proposals that it is about.";
  if (considered === 0)
    return `There was nothing to try it on in the last ${counted(days, "day")}.`;
  return effect === "ask"
    ? `It would have added ${counted(conflicts.count, "question")} to the ${asked.toLocaleString("en")} that people were asked.`
    : `It would have saved ${saved.toLocaleString("en")} of ${counted(asked, "question")}.`;
}
