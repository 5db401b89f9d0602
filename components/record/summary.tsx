import type { ReactNode } from "react";
import type { ProposalRecord } from "@/lib/packet/record";
import { FieldRow, FieldTable } from "../packet/field-table";
import { IncidentTag } from "../packet/incident";
import { RuleName } from "../packet/rule-name";
import { StatusTag } from "../packet/status";
import { Exact } from "../ui/exact";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { doneWords } from "../decisions/words";

export function Summary({ record }: { record: ProposalRecord }): ReactNode {
  const { proposal, rules, decisions, typeVersion, match, may } = record;
  const { createdAt, redeemedAt, endedAt, status, mode } = proposal;
  const answers = decisions.filter(({ decision, cleared }) => decision !== "reroute" && !cleared);
  const byRules = Object.entries({ Allowed: rules.allowedBy, Denied: rules.deniedBy }).flatMap(
    ([done, rule]) => (rule ? [{ done, rule }] : []),
  );
  const times = Object.entries({
    Proposed: createdAt,
    Redeemed: match.verdict !== "unrecorded" && record.packet?.sends?.lost !== true && redeemedAt,
    Ended: endedAt,
  });
  return (
    <FieldTable>
      <FieldRow name="Status">
        <div className="flex flex-wrap gap-1.5">
          <StatusTag {...{ status, mode, ...rules }} /> <IncidentTag {...proposal} />
        </div>
      </FieldRow>
      <FieldRow name="Decided">
        {byRules.map(({ done, rule }) => (
          <p key={done}>
            {done} by the rule <RuleName {...rule} linked={may.openRules} />
          </p>
        ))}
        {answers.map(({ version, decision, type, by = "", at }) => (
          <p key={version}>
            {doneWords(decision, type)} by{" "}
            <b className="font-semibold">
              <Text>{by}</Text>
            </b>{" "}
            at <Time at={at} />
          </p>
        ))}
        {byRules.length + answers.length === 0 && `By no person or rule${endedAt ? "" : " yet"}`}
      </FieldRow>
      {times.map(
        ([name, at]) =>
          at && (
            <FieldRow key={name} name={name}>
              <p>
                <Time at={at.toISOString()} />{" "}
                <span className="text-sm text-soft tabular-nums">
                  ({at.toISOString().slice(0, 19).replace("T", " ")} UTC)
                </span>
              </p>
            </FieldRow>
          ),
      )}
      <FieldRow name="Action type">
        <p className="wrap-anywhere">
          {proposal.type},{" "}
          {typeVersion > 0 ? `version ${typeVersion}` : "not described at the time"}
        </p>
      </FieldRow>
      <FieldRow name="Proposal">
        <Exact>{proposal.id}</Exact>
      </FieldRow>
      <FieldRow name="Digest">
        <Exact>{proposal.digest}</Exact>
      </FieldRow>
    </FieldTable>
  );
}
