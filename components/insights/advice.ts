import type { Role } from "@/lib/gate/authority";
import { hastySeconds } from "@/lib/gate/clocks";
import { refused, thresholds, type Finding } from "@/lib/insights/findings";
import type { Insights, WorkFigures } from "@/lib/insights/open-insights";
import { editorUrl } from "../action-types/editor-url";
import { rungUrl } from "../ladder/ladder-url";
import { denyRuleUrl } from "../rules/rule-url";
import { counted, spanOf } from "../ui/words";
import { historyOf, workFilter } from "./links";
import { bandWords, figure, reasonWords, share } from "./words";

export interface Step {
  name: string;
  href: string;
  /** Whether the viewer may take it. */
  open: boolean;
}

export interface Advice {
  tone: "bad" | "warn" | "accent";
  sentence: string;
  /** What would help, and the threshold that was reached. */
  detail: string;
  steps: Step[];
  /** The proposals behind it. */
  history?: string;
}

const named = ({ agent, type, environment }: WorkFigures): string =>
  `${type} by ${agent} in ${environment}`;

function stepsFor(roles: Role[]): Record<"routes" | "ladder" | "notifications", Step> {
  const [isAdmin, isOwner] = [roles.includes("admin"), roles.includes("owner")];
  return {
    routes: { name: "Change the routes", href: "/settings/routes", open: isAdmin },
    ladder: { name: "Ask less", href: "/insights/ladder", open: isOwner },
    notifications: {
      ...{ name: "Check notifications", href: "/settings/notifications" },
      open: isAdmin || roles.includes("reviewer"),
    },
  };
}

function rungStep(work: WorkFigures): Step {
  return { name: "See what a rule would take", href: rungUrl(work), open: work.ownsAgent };
}

/** A finding in words, with the steps that would fix it. */
export function adviceOn(finding: Finding, insights: Insights, roles: Role[]): Advice {
  const { routes, ladder, notifications } = stepsFor(roles);
  const history =
    "work" in finding
      ? historyOf(insights, workFilter(finding.work))
      : historyOf(insights, { person: "reviewer" in finding ? finding.reviewer.id : undefined });
  switch (finding.kind) {
    case "stuck":
      return {
        tone: "bad",
        sentence: `${counted(finding.count, "proposal is", "proposals are")} waiting with nobody who can decide.`,
        detail: "Whatever nobody decides expires, and does not run.",
        steps: [{ ...routes, name: "See who is missing" }],
      };
    case "deadEnd": {
      const { name, flaw } = finding.route;
      const href = `/settings/routes/edit?name=${encodeURIComponent(name)}`;
      return {
        ...{ tone: "bad", sentence: `The route ${name} leads to nobody.`, detail: flaw },
        steps: [{ ...routes, name: "Edit the route", href }],
      };
    }
    case "hasty": {
      const { name, hasty, accepted } = finding.reviewer;
      const { least, percent } = thresholds.hasty;
      return {
        tone: "bad",
        sentence: `${name} gave ${figure(hasty)} of ${figure(accepted)} approvals in under ${hastySeconds} seconds.`,
        detail: `That is too fast to have read them. Let a rule take the routine ones, or ask a second person. Flagged at ${percent}% of ${least} or more approvals.`,
        ...{ steps: [ladder, routes], history },
      };
    }
    case "neverRefuses":
      return {
        tone: "warn",
        sentence: `${finding.reviewer.name} approved all ${figure(finding.reviewer.answered)} proposals that they answered.`,
        detail: `Either these need no person, or they need a closer look. Flagged at ${thresholds.neverRefuses.least} answers.`,
        ...{ steps: [ladder, routes], history },
      };
    case "overloaded": {
      const { reviewer, others } = finding;
      const { least, times } = thresholds.overloaded;
      return {
        tone: "warn",
        sentence: `${reviewer.name} answered ${figure(reviewer.answered)} proposals, and the other reviewers ${figure(Math.round(others))} on average.`,
        detail: `Spread the load, or ask less. Flagged at ${least} answers and ${times} times the others' average.`,
        ...{ steps: [routes, ladder], history },
      };
    }
    case "expiring": {
      const { expired, asked } = finding.all;
      const { least, percent } = thresholds.expiring;
      return {
        tone: "warn",
        sentence: `${figure(expired)} of the ${figure(asked)} proposals that asked a person expired undecided.`,
        detail: `Reviewers may not be hearing of them. A route can also escalate. Flagged at ${least} expiries and ${percent}%.`,
        steps: [notifications, routes],
        history: historyOf(insights, { outcome: "expired" }),
      };
    }
    case "slow":
      return {
        tone: "warn",
        sentence: `The median answer took ${bandWords(finding.median)}.`,
        detail: `Agents wait that long. Shown above ${spanOf(thresholds.slow.seconds)}, from ${thresholds.slow.least} answers.`,
        steps: [notifications, routes],
      };
    case "oftenRefused": {
      const { work } = finding;
      const { least, percent } = thresholds.oftenRefused;
      const [reason] = work.reasons;
      const why = reason ? `The commonest reason is “${reasonWords(reason.name)}”. ` : "";
      const open = work.ownsAgent || roles.includes("admin");
      return {
        tone: "warn",
        sentence: `Reviewers refused ${named(work)} ${figure(refused(work))} times out of ${figure(work.answered)}.`,
        detail: `${why}A rule could deny these before anyone is asked. Flagged at ${percent}% of ${least} or more answers.`,
        ...{ steps: [{ name: "Write a rule", href: denyRuleUrl(work), open }], history },
      };
    }
    case "alwaysApproved":
      return {
        tone: "accent",
        sentence: `Reviewers approved ${named(finding.work)} all ${figure(finding.work.answered)} times.`,
        detail: `It may have earned a rule. Flagged at ${thresholds.alwaysApproved.least} answers.`,
        ...{ steps: [rungStep(finding.work)], history },
      };
    case "needless":
      return {
        tone: "accent",
        sentence: `Reviewers said ${figure(finding.work.needless)} times that they need not have been asked about ${named(finding.work)}.`,
        detail: `A rule could spare them. Flagged at ${thresholds.needless.least} times.`,
        ...{ steps: [rungStep(finding.work)], history },
      };
    case "oftenChanged": {
      const { work, field } = finding;
      const { least, percent } = thresholds.oftenChanged;
      return {
        tone: "accent",
        sentence: `Reviewers changed ${field.name} in ${share(field.count, work.answered)} of their answers to ${named(work)}.`,
        detail: `Correct the agent, or limit the field in its action type. Flagged at ${least} times and ${percent}%.`,
        steps: [
          { name: "Edit the action type", href: editorUrl(work.type), open: work.mayEditType },
        ],
        history,
      };
    }
  }
}
