import { useState, type ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import { nameOf } from "@/lib/gate/action-type";
import { listed } from "@/lib/gate/differences";
import { phraseOf } from "@/lib/gate/sentence";
import { Choice } from "../ui/field";
import { Text } from "../ui/text";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { Reasons, typedReasons } from "./reasons";
import { decisionWords } from "./words";

export function RejectPanel(props: PanelProps): ReactNode {
  const { agent, sheet, identifiers } = props.subject;
  const { type, environment, target } = sheet.action;
  const wider = target
    ? `on ${target.type} “${phraseOf(target.id)}”`
    : identifiers.length > 0 &&
      `with the same ${listed(identifiers, (path) => `“${phraseOf(nameOf(sheet.type, path))}”`)}`;
  const [exact, setExact] = useState(!wider || sheet.type.block === "exact");
  return (
    <Panel
      {...props}
      words={decisionWords.reject}
      send={(typed) =>
        decideAction({
          kind: "reject",
          ...seen(props.subject),
          block: exact ? "exact" : "subject",
          ...typedReasons(typed),
        })
      }
    >
      <Effect>
        Nothing runs. For 24 hours, the {agent} agent is also denied{" "}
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
