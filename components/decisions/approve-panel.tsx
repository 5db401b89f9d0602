import type { ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import { Input, Select } from "../ui/field";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { spanOf } from "../ui/words";
import { Effect, Panel, type PanelProps } from "./panel";
import { decisionWords } from "./words";

const windows = [300, 900, 3600, 4 * 3600, 24 * 3600];

export function ApprovePanel(props: PanelProps): ReactNode {
  const { id, digest, sentence, agent, environment, hasFacts, notBefore, grantSeconds } =
    props.subject;
  return (
    <Panel
      {...props}
      words={decisionWords.approve}
      send={({ text }) =>
        decideAction({
          kind: "approve",
          id,
          digest,
          note: text("note"),
          grantSeconds: Number(text("grantSeconds")),
        })
      }
    >
      <Effect>
        Let {agent} do this <b>once</b>, in <b>{environment}</b>, exactly as shown
        {hasFacts && " and only if the facts are unchanged"}
        {notBefore && (
          <>
            , not before <Time at={notBefore} />
          </>
        )}
        :{" "}
        <b>
          <Text>{sentence}</Text>
        </b>
      </Effect>
      <div className="grid gap-3 sm:grid-cols-[10rem_1fr]">
        <Select label="Usable for" name="grantSeconds" defaultValue={grantSeconds}>
          {[...new Set([...windows, grantSeconds])]
            .sort((a, b) => a - b)
            .map((seconds) => (
              <option key={seconds} value={seconds}>
                {spanOf(seconds)}
              </option>
            ))}
        </Select>
        <Input
          label="Note (optional)"
          name="note"
          autoComplete="off"
          maxLength={4000}
          hint="For the record. A note is never a condition, and nothing enforces it."
        />
      </div>
    </Panel>
  );
}
