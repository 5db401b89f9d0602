import type { Definition } from "./action-type";
import type { RouteDefinition } from "./route";
import { describeDuration, describeMatch } from "./rule-words";

export const fourEyesWords = "Four eyes: not the agent’s owner, nor the person acted for.";

/** The route as plain sentences. `type` supplies the names of fields, if the route is about one type. */
export function describeRoute(route: RouteDefinition, type: Definition = { type: "" }): string {
  const { team, person = "the person acted for", approvals = 1, escalate } = route;
  const { who, what } = describeMatch(route, type);
  const people = approvals === 1 ? "one person" : `${approvals} different people`;
  const asked =
    team === undefined
      ? `${person}${approvals > 1 ? ` and ${approvals - 1} more` : ""}`
      : `${people} in ${team}`;
  return [
    `Ask ${asked} before ${who} runs ${what}.`,
    route.fourEyes && fourEyesWords,
    escalate && `After ${describeDuration(escalate.after)}, ask ${escalate.team} too.`,
    route.allowRules && "A rule may allow it without asking.",
  ]
    .filter(Boolean)
    .join(" ");
}
