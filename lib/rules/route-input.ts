import { z } from "zod";
import { duration, words } from "@/lib/action-types/definition-input";
import { day, minute, secondsIn } from "@/lib/gate/clocks";
import type { RouteDefinition } from "@/lib/gate/route";
import { asNumber, matchFields, ruleName } from "./rule-input";

const approvalsAdvice = "Give a whole number from 1 to 10";

function inconsistencies(route: RouteDefinition): [key: string, message: string][] {
  const { team, person, actedFor, approvals = 1, fourEyes, stepUp, escalate } = route;
  const problems: [unknown, string, string][] = [
    [
      [team, person, actedFor].filter(Boolean).length !== 1,
      "team",
      "Say who decides, with exactly one of team, person and actedFor",
    ],
    [
      !team && approvals > 1 && !escalate,
      "approvals",
      "One person can give only one approval. Name a team",
    ],
    [
      actedFor && fourEyes,
      "fourEyes",
      "Four eyes rules out the person acted for. Remove one of the two",
    ],
    [
      stepUp && route.allowRules,
      "allowRules",
      "A rule would grant with no passkey, which step-up forbids. Remove one of the two",
    ],
    [
      route.allowFreshSignIn && !stepUp,
      "allowFreshSignIn",
      "This is for a route with step-up. Add stepUp, or remove it",
    ],
    [
      JSON.stringify(route).length > 200_000,
      "name",
      "This route has more than 200,000 characters. Shorten its lists",
    ],
  ];
  return problems.filter(([holds]) => holds).map(([, key, message]) => [key, message]);
}

/** A route as an admin writes it, in a policy file or on the page. */
export const routeInput = z
  .strictObject({
    name: ruleName,
    ...matchFields,
    team: words(100).optional(),
    person: words(254).toLowerCase().optional(),
    actedFor: z.boolean().optional(),
    approvals: z
      .preprocess(asNumber, z.int(approvalsAdvice).min(1, approvalsAdvice).max(10, approvalsAdvice))
      .optional(),
    fourEyes: z.boolean().optional(),
    stepUp: z.boolean().optional(),
    allowFreshSignIn: z.boolean().optional(),
    allowRules: z.boolean().optional(),
    escalate: z.strictObject({ after: duration(30 * day, "30 days"), team: words(100) }).optional(),
    remindEvery: duration(7 * day, "7 days")
      .refine((text) => (secondsIn(text) ?? 0) >= 15 * minute, "Give at least 15 minutes")
      .optional(),
    enabled: z.boolean().optional(),
  })
  .superRefine((route: RouteDefinition, context) => {
    for (const [key, message] of inconsistencies(route))
      context.addIssue({ code: "custom", path: [key], message });
  });
