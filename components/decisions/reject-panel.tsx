import { useState, type ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import { Choice } from "../ui/field";
import { Text } from "../ui/text";
import { Effect, Panel, type PanelProps } from "./panel";
import { Reasons, typedReasons } from "./reasons";
import { decisionWords } from "./words";

export function RejectPanel(props: PanelProps): ReactNode {
  const { id, digest, agent, type, environment, target, identifiers } = props.subject;
  const wider = target
    ? `on ${target.type} ${target.id}`
    : identifiers.length > 0 && `with the same ${identifiers.join(", ")}`;
  const [exact, setExact] = useState(!wider);
  return (
    <Panel
      {...props}
      words={decisionWords.reject}
      send={(typed) =>
        decideAction({
          kind: "reject",
          id,
          digest,
          block: exact ? "exact" : "subject",
          ...typedReasons(typed),
        })
      }
    >
      <Effect>
        Nothing runs. For 24 hours, {agent} is also denied{" "}
        <b>
          {wider && !exact ? (
            <>
              any {type} <Text>{wider}</Text>
            </>
          ) : (
            "this exact request"
          )}
        </b>{" "}
        in {environment}, however it words its note.
      </Effect>
      {wider && (
        <Choice checked={exact} onChange={(event) => setExact(event.target.checked)}>
          Block only this exact request
        </Choice>
      )}
      <Reasons />
    </Panel>
  );
}
