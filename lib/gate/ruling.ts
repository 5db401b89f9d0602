import Big from "big.js";
import { impactOf, nameOf } from "./action-type";
import { amountKeyOf, destinationsOf, fixesDestination, type Destination } from "./approved-values";
import { overrun, shareOf, windowsOf, type Window } from "./budget";
import type { Request } from "./content";
import { decimalOf } from "./decimal";
import { heldKeyOf } from "./identity";
import type { Occasion } from "./match";
import { valueAt } from "./path";
import { pinOf, whyUnpinned } from "./profile";
import type { Draft } from "./proposal";
import type { Route } from "./route";
import {
  answersFor,
  lapseOf,
  listOf,
  noStrikes,
  type Finding,
  type Rule,
  type Strikes,
} from "./rule";
import { describeLapse, describeOverrun, describeTest } from "./rule-words";
import type { Matched, Rulebook } from "./rulebook";
import { scopeOf, type Scope } from "./scope";
import { whyTooWide } from "./too-wide";
import type { Inquiry, Track } from "./track";

/** One new proposal, as the rules see it. */
export interface Case extends Occasion {
  rulebook: Rulebook;
  draft: Pick<Draft, "agentId" | "targetKey">;
  request: Pick<Request, "action" | "facts" | "modes" | "profile" | "keyId">;
}

export interface Allowance {
  rule: Rule;
  strikes: Strikes;
  share: string | null;
  budgets: Window[];
}

/** With neither a denial nor an allowance, a person is asked. */
export interface Ruling {
  findings: Finding[];
  denial?: Finding;
  allowance?: Allowance;
}

/** A ruling, or what must be looked up before there can be one. */
export type Hearing = Ruling | { inquiry: Inquiry; conclude: (track: Track) => Ruling };

/** Of the allow rules that could grant one proposal, only so many are tried. */
const mostTried = 20;
const mostFindings = 20;

function finding({ id, name, version }: Rule, says: Finding["says"], rest: string): Finding {
  return { ruleId: id, name, version, says, message: `The rule ${name} ${rest}` };
}

const because = ({ reason }: Rule): string =>
  reason ? `: ${reason.replace(/[^.!?]$/, "$&.")}` : ".";

const held = (rule: Rule, why: string): Finding =>
  finding(rule, "held", `does not allow this, because ${why}.`);

export function denialAmong(matches: Matched[]): Finding | undefined {
  const rule = matches.find(({ rule, doubt }) => rule.effect === "deny" && !doubt)?.rule;
  return rule && finding(rule, "deny", `denies this action${because(rule)}`);
}

/** Rules that send this to a person whatever allows it: those that ask, and denials in doubt. */
export function objectionsAmong(matches: Matched[], { actionType }: Occasion): Finding[] {
  return matches
    .filter(({ rule, doubt }) => rule.effect !== "allow" && (doubt ?? !rule.unusual))
    .slice(0, mostFindings)
    .map(({ rule, doubt }) =>
      doubt
        ? finding(
            rule,
            "doubt",
            `may ${rule.effect === "ask" ? "ask about" : "deny"} this: it cannot be told whether ${describeTest(doubt, rule, actionType)}.`,
          )
        : finding(rule, "ask", `asks a person${because(rule)}`),
    );
}

/** Why an allow rule that matches does not allow, as far as that can be told without the past. */
export function whyNotAllowed(
  { rule, doubt }: Matched,
  { now, agent, actionType }: Occasion,
  scope: Scope,
  strikes = noStrikes,
): string | undefined {
  const lapse = lapseOf(rule, strikes, now);
  if (lapse) return describeLapse(lapse, rule, strikes);
  if (!answersFor(rule, agent)) return "its owner no longer owns this agent";
  if (doubt) return `it cannot be told whether ${describeTest(doubt, rule, actionType)}`;
  return whyTooWide(rule, actionType, scope);
}

/** No rule allows what a route sends to people, unless that route says that one may. */
export function whyRouted(routes: Route[]): string | undefined {
  const route = routes.find(({ allowRules }) => !allowRules);
  return route && `the route ${route.name} sends it to people`;
}

/** Deny beats ask, ask beats allow, and with no match or any doubt a person is asked. */
export function hear(c: Case): Hearing {
  const { now, actionType, draft } = c;
  const scope = scopeOf(c.request);
  const matches = c.rulebook.matches(c, scope);
  const denial = denialAmong(matches);
  if (denial) return { denial, findings: [denial] };
  const objections = objectionsAmong(matches, c);
  if (objections.length > 0) return { findings: objections };

  const routed = whyRouted(c.rulebook.routebook.matching(c, scope));
  const hopeful: Rule[] = [];
  const setAside: Finding[] = [];
  for (const matched of matches) {
    const { rule } = matched;
    if (rule.effect !== "allow" || hopeful.length === mostTried) continue;
    const lacksMode = rule.mode === "dry_run" && !c.request.modes.includes("dry_run");
    const why = lacksMode
      ? "it allows a dry run, and the tool has none"
      : (whyNotAllowed(matched, c, scope) ?? routed);
    const changed = why ? undefined : whyUnpinned(rule, pinOf(c.request));
    if (changed) setAside.unshift({ ...held(rule, changed), unpinned: true });
    else if (!why) hopeful.push(rule);
    else if (setAside.length < mostFindings) setAside.push(held(rule, why));
  }
  if (hopeful.length === 0) return { findings: setAside.slice(0, mostFindings) };

  const watchful = matches.map(({ rule }) => rule).filter(({ effect }) => effect === "ask");
  const destinations = destinationsOf(draft.agentId, actionType, scope);
  const unpinned = destinations.filter(
    ({ path }) => !hopeful.every((rule) => fixesDestination(rule, actionType, path)),
  );
  return {
    inquiry: {
      heldKey: () => heldKeyOf(c.request.action, actionType),
      keys: [
        ...unpinned.map(({ key }) => key),
        ...[...watchful, ...hopeful].flatMap(({ unusual }) =>
          unusual ? amountKeyOf(draft.agentId, actionType, scope, unusual.field) : [],
        ),
      ],
      rules: hopeful.map((rule) => ({
        id: rule.id,
        windows: windowsOf(rule, now, draft.targetKey),
      })),
    },
    conclude(track) {
      const ruling = conclude(
        { now, actionType, draft, scope, track, unpinned },
        watchful,
        hopeful,
      );
      ruling.findings = ruling.findings.concat(setAside).slice(0, mostFindings);
      return ruling;
    },
  };
}

interface Evidence extends Pick<Case, "now" | "actionType" | "draft"> {
  scope: Scope;
  track: Track;
  unpinned: Destination[];
}

function conclude(e: Evidence, watchful: Rule[], hopeful: Rule[]): Ruling {
  const findings = watchful.flatMap((rule) => {
    const why = unusualAmount(rule, e);
    return why ? finding(rule, "ask", `asks a person, because ${why}.`) : [];
  });
  if (findings.length > 0) return { findings };
  for (const rule of hopeful) {
    const record = e.track.rules[rule.id];
    if (!record) continue;
    const { strikes, spent } = record;
    const share = shareOf(rule, e.scope);
    const lapse = lapseOf(rule, strikes, e.now);
    const [overran] = listOf(rule.budget).flatMap((budget, index) => {
      const used = spent[index];
      const passed = used && overrun(budget, used, share);
      return passed ? [describeOverrun(budget, passed, used, rule, e.actionType)] : [];
    });
    const why =
      (lapse && describeLapse(lapse, rule, strikes)) ??
      precedent(rule, e) ??
      newDestination(rule, e) ??
      unusualAmount(rule, e);
    const [cause, detail] = why ? [why] : (overran ?? []);
    if (cause) {
      findings.push({ ...held(rule, cause), detail, overBudget: why ? undefined : true });
      continue;
    }
    const what = { live: "this", dry_run: "a dry run of this", draft: "a draft of this" };
    return {
      findings: [finding(rule, "allow", `allows ${what[rule.mode ?? "live"]}.`), ...findings],
      allowance: { rule, strikes, share, budgets: windowsOf(rule, e.now, e.draft.targetKey) },
    };
  }
  return { findings };
}

function precedent({ mode = "live" }: Rule, { track, actionType }: Evidence): string | undefined {
  const impact = impactOf(actionType);
  if (track.lessened) return "in the last day a person answered this with less than an approval";
  if (track.nearRejection && impact !== "read")
    return "a person rejected something about the same target";
  if (track.alreadyDone && impact === "irreversible")
    return "the identical action has already run, and cannot be undone";
  return mode !== "live" && track.revisedMode === mode
    ? "this asks to go live after what the rule allows"
    : undefined;
}

function newDestination(rule: Rule, { unpinned, track, actionType }: Evidence): string | undefined {
  const found = unpinned.find(
    ({ path, key }) =>
      track.approved[key] === undefined && !fixesDestination(rule, actionType, path),
  );
  return (
    found &&
    `${nameOf(actionType, found.path)} has a destination that no person has approved for this agent before`
  );
}

function unusualAmount({ unusual }: Rule, e: Evidence): string | undefined {
  if (!unusual) return undefined;
  const { field, times } = unusual;
  const name = nameOf(e.actionType, field);
  const largest = e.track.approved[amountKeyOf(e.draft.agentId, e.actionType, e.scope, field)];
  const amount = decimalOf(valueAt(e.scope, field));
  if (!amount || largest === undefined)
    return `no person has approved a comparable ${name} for this agent`;
  return amount.gt(new Big(largest).times(times))
    ? `${name} is more than ${times} times the largest that a person has approved`
    : undefined;
}
