import type { ReactNode } from "react";
import type { Packet } from "@/lib/packet/packet";
import { LongText } from "../ui/folded";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { counted } from "../ui/words";
import { RowLink } from "./row-link";
import { FindingText, RuleName } from "./rule-name";
import { ownerDecides } from "./who-decides";

const mostShown = 3;

export function WhyAsked({ packet }: { packet: Packet }): ReactNode {
  const { findings, nearest, setback } = packet.grounds;
  const [first, ...others] = findings.slice(0, mostShown);
  const linked = packet.may.openRules;
  return (
    <Notice tone={first ? "warn" : "plain"}>
      <p>
        <b>Why a person is asked:</b>{" "}
        {first ? <FindingText finding={first} linked={linked} /> : "No rule allows this."}
        {nearest && (
          <>
            {" "}
            The rule <RuleName name={nearest.name} linked={linked} />{" "}
            {nearest.excluded ? "does not apply" : "applies only"} when{" "}
            <LongText first={300}>{`${nearest.condition}.`}</LongText>
          </>
        )}
      </p>
      {setback && (
        <p>
          A severe incident has sent this work back to people.{" "}
          {setback.incident && <RowLink row={setback.incident} />}
        </p>
      )}
      {others.map((finding) => (
        <p key={finding.ruleId}>
          <FindingText {...{ finding, linked }} />
        </p>
      ))}
      {findings.length > mostShown && (
        <p>“Why?” has {counted(findings.length - mostShown, "more rule")}.</p>
      )}
      <p>
        {ownerDecides(packet) && (
          <>
            The agent’s owner, <Text>{packet.agent.owner}</Text>, decides.{" "}
          </>
        )}
        Nothing has run.
        {packet.linked.after && (
          <>
            {" "}
            It can run only after <RowLink row={packet.linked.after} />
          </>
        )}
      </p>
    </Notice>
  );
}
