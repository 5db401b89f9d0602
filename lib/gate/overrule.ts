import type { Feedback } from "./content";
import { routesOf } from "./routing";
import { noStrikes, type Finding } from "./rule";
import type { Matched } from "./rulebook";
import { denialAmong, objectionsAmong, whyNotAllowed, whyRouted } from "./ruling";
import type { Scope } from "./scope";
import type { Snapshot } from "./snapshot";
import { become, end, type Change } from "./verdict";

export function deniedFeedback({ message }: Finding): Feedback {
  const advice = "Nothing ran. Do not try it again, in this or another form.";
  return { code: "denied_by_rule", reasons: [], message: `${message} ${advice}` };
}

/** How today's rules end a proposal that has not run, if they do. */
export function overruling(s: Snapshot, scope: Scope): Change | undefined {
  const { rulebook, actionType, todaysType } = s;
  const sinceDescribed =
    todaysType.id === actionType.id
      ? []
      : rulebook.matches({ ...s, actionType: todaysType }, scope);
  const matches = [
    ...rulebook.matches(s, scope),
    ...sinceDescribed.filter(({ rule }) => rule.effect !== "allow"),
  ];
  const denial = denialAmong(matches);
  if (denial) {
    return {
      ...become(s, s.proposal.status === "pending" ? "denied" : "revoked"),
      data: { code: "denied_by_rule", ruleId: denial.ruleId, ruleVersion: denial.version },
      content: { feedback: deniedFeedback(denial) },
    };
  }
  const why = s.proposal.ruleId && whyWithdrawn(s, matches, scope);
  if (!why) return undefined;
  return end(
    s,
    "revoked",
    "rule_withdrawn",
    `${why} Nothing ran. Propose it again if it is still needed.`,
  );
}

/** A person's approval settles an objection. A rule's grant does not. */
function whyWithdrawn(s: Snapshot, matches: Matched[], scope: Scope): string | undefined {
  const { ruleId, ruleVersion } = s.proposal;
  const matched = matches.find(({ rule }) => rule.id === ruleId);
  const why = !matched
    ? "its conditions do not hold any more"
    : (whyNotAllowed(matched, s, scope, s.strikes ?? noStrikes) ??
      whyRouted([...routesOf(s), ...s.rulebook.routebook.matching(s, scope)]) ??
      (matched.rule.version === ruleVersion ? undefined : "it has been changed"));
  if (!why) return objectionsAmong(matches, s)[0]?.message;
  return `The rule ${s.rulebook.find(ruleId)?.name ?? ""} no longer allows this, because ${why}.`;
}
