import type { Definition } from "./action-type";
import type { RouteDefinition } from "./route";
import { describeDuration, describeMatch } from "./rule-words";

export const fourEyesWords = "Four eyes: not the agent’s owner, nor the person acted for.";

export const stepUpWords = "Step-up: each approval takes a passkey.";
export const freshSignInWords = "Someone with no passkey may sign in again instead.";

/** The route as plain sentences. `type` supplies the names of fields, if the route is about one type. */
export function describeRoute(route: RouteDefinition, type: Definition = { type: "" }): string {
  const { team, person = "the person acted for", approvals = 1, escalate, remindEvery } = route;
  const { who, what } = describeMatch(route, type);
  const people = approvals === 1 ? "one person" : `${approvals} different people`;
  const asked =
    team === undefined
      ? `${person}${approvals > 1 ? ` and ${approvals - 1} more` : ""}`
      : `${people} in ${team}`;
  return [
    `Ask ${asked} before ${who} runs ${what}.`,
    route.fourEyes && fourEyesWords,
    route.stepUp && stepUpWords,
    route.stepUp && route.allowFreshSignIn && freshSignInWords,
    remindEvery && `Remind them every ${describeDuration(remindEvery).replace(/^1 /, "")}.`,
    escalate && `After ${describeDuration(escalate.after)}, ask ${escalate.team} too.`,
    route.allowRules && "A rule may allow it without asking.",
  ]
    .filter(Boolean)
    .join(" ");
}
