import { z } from "zod";
import { actionName, actionNameAdvice } from "@/lib/gate/action";
import { day, later } from "@/lib/gate/clocks";
import { statuses } from "@/lib/gate/proposal";
import { Fault } from "@/lib/platform/fault";
import { parse } from "@/lib/platform/parse";
import { rulings, term, wordsOf, type Answer } from "./terms";

const mostWords = 20;

const answers = [
  ...["approve", "narrow", "draft_only", "dry_run", "request_revision", "edit", "reroute"],
  ...["reject", "revoke", ...rulings],
] as const satisfies Answer[];

const views = {
  unresolved: term.status("unknown"),
  refused: term.had("refused_redemption"),
  "too-late": term.had("late_revocation"),
  incidents: term.had("incident"),
};
export type View = keyof typeof views;

export const oneOf = <const Value extends string>(values: readonly Value[]): z.ZodType<Value> =>
  z.enum(values, `Choose from ${values.join(", ")}`);

const id = z.uuid("Choose one from the list, or give its id").toLowerCase();
const name = z.string().regex(actionName, actionNameAdvice);
const instant = z.iso.datetime({ offset: true });
const isInRange = (at: string): boolean => /^(19[7-9]|[2-8]\d\d)/.test(at);

/** Without a zone it is in UTC. A day alone lasts `daySeconds`, so that an end can include it. */
const moment = (daySeconds: number): z.ZodType<string> =>
  z.string().transform((typed, context) => {
    // An address turns an offset's plus into a space.
    const form = /^(.{10})(?:[T ](\d\d:\d\d)(:[\d.]+)?(Z|[-+ ]\d\d:\d\d)?)?$/;
    const [, date = "", time, seconds = ":00", zone = "Z"] = form.exec(typed.toUpperCase()) ?? [];
    const whole = `${date}T${time ?? "00:00"}${seconds}${zone.replace(" ", "+")}`;
    if (instant.safeParse(whole).success && isInRange(whole))
      return later(new Date(whole), time ? 0 : daySeconds).toISOString();
    context.addIssue("Give a day or a time, such as 2026-03-31 or 2026-03-31T14:30+02:00");
    return typed;
  });

const fields = {
  q: z
    .string()
    .max(500, "Use up to 500 characters")
    .refine((text) => wordsOf(text).length > 0, "Search for at least one letter or digit")
    .refine((text) => wordsOf(text).length <= mostWords, `Search for up to ${mostWords} words`),
  view: oneOf(Object.keys(views) as View[]), // A record's keys lose their type.
  from: moment(0),
  to: moment(day),
  agent: id,
  person: id,
  type: name,
  target: z.string().max(4000, "Use up to 4,000 characters"),
  environment: name,
  decision: oneOf(answers),
  rule: id,
  outcome: oneOf(statuses),
};

const filterInput = z
  .strictObject(fields, `This address has an unknown filter. Use ${Object.keys(fields).join(", ")}`)
  .partial()
  .refine(({ from, to }) => !from || !to || from < to, "The end must come after the start");

/** All of it must hold. A proposal is made at or after `from`, and before `to`. */
export type Filter = z.output<typeof filterInput>;

/** Refuses what it does not understand, since leaving that out would show more than was asked for. */
export function readFilter(query: URLSearchParams, ...others: string[]): Filter {
  const repeated = [...query.keys()].find((key) => query.getAll(key).length > 1);
  if (repeated) throw new Fault("invalid_input", `${repeated.slice(0, 40)}: Give it only once.`);
  const given = [...query]
    .map(([key, value]) => [key, value.trim()] as const)
    .filter(([key, value]) => value && !others.includes(key));
  return parse(filterInput, Object.fromEntries(given));
}

/** The terms that a summary must have. The index is quickest with the likely rarest first. */
export function termsWanted(filter: Filter): string[] {
  const {
    q = "",
    view,
    agent,
    person,
    type,
    target,
    environment,
    decision,
    rule,
    outcome,
  } = filter;
  return [
    target && term.target(target),
    view && views[view],
    person && (decision ? term.decision(decision, person) : term.person(person)),
    agent && term.agent(agent),
    rule && term.rule(rule),
    type && term.type(type),
    environment && term.environment(environment),
    ...wordsOf(q).map(term.word),
    decision && !person ? term.decision(decision) : undefined,
    outcome && term.status(outcome),
  ].filter((one) => one !== undefined);
}
