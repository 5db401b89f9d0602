import { z } from "zod";
import { anyPath, conditionInput, pathUnder } from "@/lib/action-types/condition-input";
import { duration, tagName, words } from "@/lib/action-types/definition-input";
import { actionName, modes } from "@/lib/gate/action";
import { impacts } from "@/lib/gate/action-type";
import { day } from "@/lib/gate/clocks";
import { isDecimal } from "@/lib/gate/decimal";
import { severities } from "@/lib/gate/incident-words";
import { isObject, type JsonObject } from "@/lib/gate/json";
import { isWithin } from "@/lib/gate/path";
import { effects, listOf, type OneOrMore, type RuleDefinition } from "@/lib/gate/rule";

const longestRule = 200_000;

/** One item or a list of them, each checked where it stands so that a mistake keeps its words. */
function oneOrMore<Item>(item: z.ZodType<Item>, most = 100): z.ZodType<OneOrMore<Item>> {
  return z
    .preprocess((given) => listOf(given), z.array(item).min(1).max(most))
    .transform((items) => (items.length === 1 ? (items[0] as Item) : items));
}

const pattern = z
  .string()
  .refine(
    (text) => actionName.test(text.replaceAll("*", "x")),
    "Give one name, in which * stands for any characters. For several names, make a list",
  );

/** An id such as 4821 is text, although YAML reads it as a number. */
const idOrText = <Text>(text: z.ZodType<Text>): z.ZodType<Text> =>
  z.preprocess((given) => (typeof given === "number" ? String(given) : given), text);

/** The keys that say which proposals something is about. */
export const matchFields = {
  agent: oneOrMore(idOrText(words(63))).optional(),
  type: oneOrMore(pattern).optional(),
  impact: oneOrMore(z.enum(impacts)).optional(),
  tag: oneOrMore(tagName).optional(),
  environment: oneOrMore(pattern).optional(),
  onBehalfOf: oneOrMore(idOrText(words(2000))).optional(),
  when: z.array(conditionInput).max(100).optional(),
  unless: z.array(conditionInput).max(100).optional(),
};

/** The file's reader keeps 20.0 and "20" as text. */
export const asNumber = (given: unknown): unknown => (isDecimal(given) ? Number(given) : given);

const countAdvice = "Give a whole number from 1 to 1,000,000";
const count = z.preprocess(
  asNumber,
  z.int(countAdvice).min(1, countAdvice).max(1_000_000, countAdvice),
);

const budget = z
  .strictObject({
    field: pathUnder("params", "facts").optional(),
    limit: z
      .custom<string | number>(
        (given) => isDecimal(given) && Number(given) >= 0,
        "Give a plain number of zero or more, such as 200 or 49.90",
      )
      .optional(),
    uses: count.optional(),
    per: duration(366 * day, "a year").optional(),
    each: z.literal("target").optional(),
  })
  .refine(({ field, limit }) => (field === undefined) === (limit === undefined), {
    path: ["limit"],
    error: "A sum needs both a field to add up and a limit",
  })
  .refine(({ limit, uses }) => (limit ?? uses) !== undefined, {
    path: ["uses"],
    error: "Give a number of uses, or a field and a limit",
  });

const pin = z.strictObject({
  profile: z.custom<JsonObject>(isObject, "Give the profile as the agent sends it").optional(),
  key: z
    .uuid("Give the id of one of the agent's keys, or leave it out for any")
    .toLowerCase()
    .optional(),
});

export const mostPins = 100;
export const pinsInput = oneOrMore(pin, mostPins);

const spotAdvice = "Give a whole number: 20 checks one use in 20, and 0 checks none";
const timesAdvice = "Give a number from 1 to 1,000";

export const ruleName = idOrText(
  z
    .string()
    .trim()
    .normalize("NFC")
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:@/ -]{0,79}$/u,
      "Use up to 80 letters, digits, spaces and the signs . _ - : / @",
    ),
);

const forAllowOnly = [
  "mode",
  "onlyParams",
  "budget",
  "reviewEvery",
  "stopAfter",
  "pin",
  "spotCheckEvery",
] as const;

function inconsistencies(rule: RuleInput): [key: string, message: string][] {
  const { effect, expires, unusual, onlyParams = [] } = rule;
  const summed = new Set(listOf(rule.budget).flatMap(({ field }) => field ?? []));
  const problems: [unknown, string, string][] = [
    ...forAllowOnly.map((key): [unknown, string, string] => [
      effect !== "allow" && rule[key] !== undefined,
      key,
      `${key} is for a rule that allows. Remove it`,
    ]),
    [effect === "deny" && unusual, "unusual", "An unusual amount can ask, but not deny. Remove it"],
    [
      effect === "allow" && !expires,
      "expires",
      "A rule that allows must expire. Give a date, as in expires: 2030-01-01",
    ],
    [summed.size > 1, "budget", "A rule's budgets add up one field. Make a rule for each"],
    [onlyParams.some((path) => !isWithin(path, "params")), "onlyParams", "List paths under params"],
    [
      JSON.stringify(rule).length > longestRule,
      "name",
      "This rule has more than 200,000 characters. Shorten its lists",
    ],
  ];
  return problems.filter(([holds]) => holds).map(([, key, message]) => [key, message]);
}

/** A rule as its author writes it, in a policy file or on the page. */
export const ruleInput = z
  .strictObject({
    name: ruleName,
    effect: z.enum(effects),
    /** A person's email or a team's name. */
    owner: words(254).optional(),
    reason: words(500).optional(),
    mode: z.enum(modes).optional(),
    ...matchFields,
    onlyParams: z.array(anyPath).max(200).optional(),
    budget: oneOrMore(budget, 5).optional(),
    unusual: z
      .strictObject({
        field: pathUnder("params", "facts"),
        times: z.preprocess(
          asNumber,
          z.number(timesAdvice).min(1, timesAdvice).max(1000, timesAdvice),
        ),
      })
      .optional(),
    pin: pinsInput.optional(),
    spotCheckEvery: z
      .preprocess(asNumber, z.int(spotAdvice).min(0, spotAdvice).max(1_000_000, spotAdvice))
      .optional(),
    reviewEvery: duration(366 * day, "a year").optional(),
    expires: z
      .union(
        [z.iso.date(), z.iso.datetime({ offset: true })],
        "Give a date such as 2030-01-31, or a time with its zone such as 2030-01-31T17:00:00Z",
      )
      .optional(),
    stopAfter: z
      .strictObject({
        failures: count.optional(),
        unknown: count.optional(),
        incident: z.enum(severities).optional(),
      })
      .optional(),
    enabled: z.boolean().optional(),
  })
  .superRefine((rule: RuleInput, context) => {
    for (const [key, message] of inconsistencies(rule)) {
      context.addIssue({ code: "custom", path: [key], message });
    }
  });

export type RuleInput = RuleDefinition & { owner?: string };
