import type { ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import { typedAssignment, VacancyInputs } from "../routes/vacancy-inputs";
import { Input } from "../ui/field";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { decisionWords } from "./words";

export function ReroutePanel(props: PanelProps): ReactNode {
  const { deciders } = props.subject;
  return (
    <Panel
      {...props}
      words={decisionWords.reroute}
      send={(typed) =>
        decideAction({
          kind: "reroute",
          ...seen(props.subject),
          note: typed.text("note"),
          ...typedAssignment(typed),
        })
      }
    >
      <Effect>
        Ask <b>only the people you choose</b> for the approvals that remain. This approves nothing,
        and neither the number needed nor the deadline changes.
      </Effect>
      <VacancyInputs vacancies={deciders.vacancies} />
      <Input
        label="Note (optional)"
        name="note"
        autoComplete="off"
        maxLength={4000}
        hint="They see it in the timeline."
      />
    </Panel>
  );
}
