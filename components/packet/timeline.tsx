import type { ReactNode } from "react";
import type { Mode } from "@/lib/gate/action";
import { reasons } from "@/lib/gate/content";
import { isSettled, statuses } from "@/lib/gate/proposal";
import type { EventType } from "@/lib/gate/verdict";
import type { Moment } from "@/lib/packet/timeline";
import { doneWords, spotCheckWords } from "../decisions/words";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { lengthOf } from "../ui/words";
import { causeOfErasure, erasedWords } from "./erasures";
import { recoveryWords, severityWords } from "./incident-words";
import { RuleName, type Linked } from "./rule-name";
import { doneByRule, lookOf } from "./status";

const phrases: Partial<Record<EventType, string>> = {
  "proposal.created": "Proposed",
  "proposal.rerouted": "Routed anew, after a change of routes, owner or people",
  "proposal.executing": "Redeemed",
  "execution.resent": "Sent again under the same key",
  "execution.unanswered": "Still unknown after sending again",
  "execution.restored": "Never to be sent again",
  "execution.reconciled": "Reconciled as",
  "execution.contradicted": "Major incident: the settled outcome was later reported as",
  "redemption.refused": "Refused a redemption",
  "revocation.too_late": "Revocation tried, too late,",
  "content.opened": "Restricted content opened",
  "block.lifted": "Block lifted",
  "spot_check.drawn": "Drawn for a spot check",
  "execution.measured": "Measured",
};

const reroutings: Record<string, string | undefined> = {
  escalated: "Escalated, since nobody had decided in time",
  reassigned: "Reassigned",
  nobody_can_decide: "Left with nobody who can decide it",
};

const codeWords: Record<string, string | undefined> = {
  looked_up: "found by a look-up at the destination",
  connector_changed: "an admin changed how this action is run",
  restored: "Countersign was restored from a backup",
  lease_lapsed: "no outcome was recorded in time",
};

const proofWords = { passkey: "with a passkey", sign_in: "after a fresh sign-in" };

/** What happened, and the word that joins it to whoever was there. */
function phraseOf(moment: Moment, mode: Mode, byConnector: boolean): [string, string] {
  const { type, status, decision, code, rule, severity, recovery } = moment;
  if (decision) return [doneWords(decision, type), "by"];
  if (moment.verdict) return [spotCheckWords[moment.verdict].done, "by"];
  if (moment.erased) return [`${erasedWords[moment.erased]} erased`, "by"];
  if (moment.role) return ["Content opened", "by"];
  if (byConnector && type === "proposal.executing") return ["Redeemed by Countersign", "for"];
  const rerouting = reroutings[code ?? ""];
  if (rerouting) return [rerouting, "by"];
  if (severity) return [`${severityWords[severity].name} incident reported`, "by"];
  if (recovery) return [recoveryWords[recovery], "according to"];
  const reached = statuses.find((one) => type === `proposal.${one}`);
  if (reached && rule) return [doneByRule(reached), "by the rule"];
  const phrase = [phrases[type] ?? (reached ? lookOf(reached, mode)[0] : type), status]
    .filter(Boolean)
    .join(" ");
  if (reached && (isSettled(reached) || reached === "unknown")) return [phrase, "according to"];
  return [
    phrase,
    code && type !== "proposal.created" && type !== "proposal.withdrawn" ? "for" : "by",
  ];
}

export function Timeline({
  moments,
  mode,
  linked,
  byConnector,
}: { moments: Moment[]; mode: Mode; byConnector: boolean } & Linked): ReactNode {
  return (
    <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-sm">
      {moments.map((moment, index) => {
        const [phrase, joiner] = phraseOf(moment, mode, byConnector);
        const by = moment.by ?? (moment.erased && "Countersign");
        const details = [
          moment.erased && causeOfErasure(moment),
          moment.role && "as an auditor",
          !moment.rule &&
            !moment.erased &&
            moment.type !== "proposal.rerouted" &&
            (codeWords[moment.code ?? ""] ?? moment.code?.replaceAll("_", " ")),
          moment.proof && proofWords[moment.proof],
          moment.type === "approval.recorded" && "more approvals needed",
          moment.verdict &&
            moment.readSeconds !== undefined &&
            `on screen for ${lengthOf(moment.readSeconds).toLowerCase()}`,
          moment.cost !== undefined && `cost ${moment.cost}`,
          moment.score !== undefined && `score ${moment.score}`,
          moment.part,
          moment.to && `to ${moment.to}`,
          moment.times > 1 && `${moment.times} times`,
        ];
        return (
          <li key={index} className="col-span-2 grid grid-cols-subgrid">
            <span className="text-soft">
              <Time at={moment.at} />
            </span>
            <div>
              {phrase}
              {moment.rule && (
                <>
                  {" "}
                  {joiner} <RuleName {...moment.rule} linked={linked} />
                </>
              )}
              {by && !moment.rule && (
                <>
                  {" "}
                  {joiner}{" "}
                  <b className="font-semibold">
                    <Text>{by}</Text>
                  </b>
                </>
              )}
              <span className="wrap-anywhere text-soft">
                {details.map((detail) => detail && ` · ${detail}`)}
              </span>
              {moment.reasons.length > 0 && (
                <p className="text-soft">
                  {moment.reasons.map((reason) => reasons[reason]).join(". ")}.
                </p>
              )}
              {moment.note && (
                <p className="mt-0.5 border-l-2 pl-2">
                  <Text>{moment.note}</Text>
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
