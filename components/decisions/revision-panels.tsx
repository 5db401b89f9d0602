import { useMemo, useState, type ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import { Input, Select, TextArea } from "../ui/field";
import { Text } from "../ui/text";
import { Effect } from "./confirmation";
import { editableIn, type Editable } from "./editable";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { Reasons, typedReasons } from "./reasons";
import { decisionWords } from "./words";

export function RequestRevisionPanel(props: PanelProps): ReactNode {
  const { agent } = props.subject;
  return (
    <Panel
      {...props}
      words={decisionWords.request_revision}
      send={(typed) =>
        decideAction({ kind: "request_revision", ...seen(props.subject), ...typedReasons(typed) })
      }
    >
      <Effect>
        End this proposal, so <b>nothing runs</b>, and tell the {agent} agent what to change. It may
        send a revision, which is reviewed afresh.
      </Effect>
      <Reasons needed />
    </Panel>
  );
}

export function EditPanel(props: PanelProps): ReactNode {
  const { agent, sheet } = props.subject;
  const { inputs, left } = useMemo(() => editableIn(sheet), [sheet]);
  // Only what was touched is sent, so no other field can be altered on the way.
  const [typed, setTyped] = useState<Record<number, string>>({});
  const edits = inputs.flatMap(({ steps }, index) =>
    typed[index] === undefined ? [] : [{ steps: [...steps], text: typed[index] }],
  );
  return (
    <Panel
      {...props}
      follows
      words={decisionWords.edit}
      send={() => decideAction({ kind: "edit", ...seen(props.subject), edits })}
    >
      <Effect>
        End this proposal, and have the {agent} agent propose your values instead.{" "}
        <b>Nothing runs</b> until that one is approved, and you are taken to it.
      </Effect>
      <div className="grid gap-3 @xl:grid-cols-2">
        {inputs.map((input, index) => (
          <EditField
            key={index}
            input={input}
            value={typed[index] ?? input.text}
            onType={(text) => setTyped({ ...typed, [index]: text })}
          />
        ))}
      </div>
      {left.length > 0 && (
        <p className="text-sm text-soft">
          Kept as they are, being secret, empty or not fit for a form:{" "}
          <Text>{left.join(", ").slice(0, 500)}</Text>.
        </p>
      )}
    </Panel>
  );
}

function EditField({
  input: { name, kind, hint },
  value,
  onType,
}: {
  input: Editable;
  value: string;
  onType: (text: string) => void;
}): ReactNode {
  const shared = {
    label: <Text>{name}</Text>,
    hint,
    value,
    onChange: (event: { target: { value: string } }) => onType(event.target.value),
  };
  if (kind === "yes-no")
    return (
      <Select {...shared}>
        <option>true</option>
        <option>false</option>
      </Select>
    );
  if (kind === "long" || kind === "lines")
    return <TextArea {...shared} rows={4} className="@xl:col-span-2" />;
  return (
    <Input {...shared} autoComplete="off" inputMode={kind === "number" ? "decimal" : "text"} />
  );
}
