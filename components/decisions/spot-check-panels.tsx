import type { ReactNode } from "react";
import { answerSpotCheckAction } from "@/app/(signed-in)/(review)/actions";
import type { SpotCheck } from "@/lib/gate/spot-check";
import { TextArea } from "../ui/field";
import { Effect } from "./confirmation";
import { EffectOnRule } from "./incident-panels";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { spotCheckWords } from "./words";

function SpotCheckPanel({
  verdict,
  children,
  ...props
}: PanelProps & Pick<SpotCheck, "verdict"> & { children: ReactNode }): ReactNode {
  return (
    <Panel
      {...props}
      isSpotCheck
      words={spotCheckWords[verdict]}
      send={({ text }) =>
        answerSpotCheckAction({ ...seen(props.subject), verdict, note: text("note") })
      }
    >
      {children}
    </Panel>
  );
}

export function FinePanel(props: PanelProps): ReactNode {
  return (
    <SpotCheckPanel {...props} verdict="fine">
      <Effect>
        Put on record that <b>you would have approved this</b>. It counts as evidence for this work
        of the {props.subject.agent} agent.
      </Effect>
      <TextArea label="Note (optional)" name="note" maxLength={4000} />
    </SpotCheckPanel>
  );
}

export function WrongPanel(props: PanelProps): ReactNode {
  return (
    <SpotCheckPanel {...props} verdict="wrong">
      <Effect>
        Put on record that <b>you would not have approved this</b>. That is a minor incident. It
        undoes nothing.
      </Effect>
      <EffectOnRule grounds={props.subject.grounds} severity="minor" />
      <TextArea label="Why it should not have run" name="note" maxLength={4000} required />
    </SpotCheckPanel>
  );
}
