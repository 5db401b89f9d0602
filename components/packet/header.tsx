import type { ReactNode } from "react";
import { phraseOf } from "@/lib/gate/sentence";
import type { Sheet } from "@/lib/packet/sheet";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { FieldRow, FieldTable } from "./field-table";
import { Sentence } from "./sentence";
import { EnvironmentTag } from "./status";
import { JsonValue } from "./value";

function Named({ children }: { children: string }): ReactNode {
  return (
    <b className="font-semibold text-ink">
      <Text>{phraseOf(children)}</Text>
    </b>
  );
}

interface Props {
  sheet: Sheet;
  agent: string;
  heading?: "h1" | "p";
  /** What stands before the tags, and at the end of their line. */
  lead?: ReactNode;
  clock?: ReactNode;
}

export function Header({ sheet, agent, heading: Heading = "h1", lead, clock }: Props): ReactNode {
  const { target, onBehalfOf, environment, notBefore } = sheet.action;
  const { impact, tags = [], consequence } = sheet.type;
  // A name that does not fit on a line is shortened above, and given in full below.
  const long = Object.entries({ Target: target?.id, "Acting for": onBehalfOf }).filter(
    ([, text]) => text && phraseOf(text) !== text,
  );
  return (
    <header className="grid grid-cols-1 gap-1.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm text-soft">
        {lead}
        <EnvironmentTag environment={environment} />
        {(impact ?? consequence) && <Tag>{impact ?? "irreversible"}</Tag>}
        {tags.map((tag) => (
          <Tag key={tag}>{tag}</Tag>
        ))}
        {clock}
      </div>
      <Heading className="text-xl font-semibold tracking-tight @xl:text-2xl @xl:leading-8">
        <Sentence parts={sheet.sentence} />
      </Heading>
      {sheet.doesNot && (
        <p>
          <span className="text-soft">It does not:</span> <Sentence parts={sheet.doesNot} />
        </p>
      )}
      <p className="text-soft">
        Asked by <Named>{agent}</Named>
        {onBehalfOf && (
          <>
            {" "}
            for <Named>{onBehalfOf}</Named>
          </>
        )}
        {target && (
          <>
            , on {target.type} <Named>{target.id}</Named>
          </>
        )}
        , in <Named>{environment}</Named>.
        {notBefore && (
          <>
            {" "}
            It may not run before <Time at={notBefore} />.
          </>
        )}
      </p>
      {long.length > 0 && (
        <FieldTable>
          {long.map(([name, text]) => (
            <FieldRow key={name} name={name}>
              <JsonValue json={JSON.stringify(JSON.stringify(text))} />
            </FieldRow>
          ))}
        </FieldTable>
      )}
    </header>
  );
}
