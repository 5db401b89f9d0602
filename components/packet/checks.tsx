import { Fragment, type ReactNode } from "react";
import type { Check, Reading } from "@/lib/packet/checks";
import { LongText, useFolded } from "../ui/folded";
import { TruthItem } from "./truth-item";
import { Absent, JsonValue } from "./value";

function remarkOn({ passed, excluded }: Check): string {
  if (passed === undefined) return "Could not be told.";
  if (!excluded) return passed ? "Met." : "Not met.";
  return passed ? "Not met, so this is not excluded." : "Met, so this is excluded.";
}

/** Inside a broken line, like all else that the agent wrote. */
function Readings({ readings }: { readings: Reading[] }): ReactNode {
  return (
    <div className="mt-0.5 flex flex-wrap items-baseline gap-x-1.5 gap-y-0.5 text-sm">
      {readings.map(({ json }, index) => (
        <Fragment key={index}>
          <span className="text-soft">{index === 0 ? "The proposal has" : "against"}</span>{" "}
          {json === undefined ? (
            <Absent>no value</Absent>
          ) : (
            <div className="max-w-full min-w-0 rounded border border-dashed border-edge px-1.5">
              <JsonValue json={json} budget={5} />
            </div>
          )}
        </Fragment>
      ))}
    </div>
  );
}

export function Checks({ checks }: { checks: Check[] }): ReactNode {
  const [shown, more] = useFolded(checks, "condition", 10);
  if (checks.length === 0) return <p className="text-soft">It has no conditions.</p>;
  return (
    <>
      <ul className="grid grid-cols-1 gap-1.5">
        {shown.map((check, index) => (
          <TruthItem
            key={index}
            truth={check.passed}
            remark={remarkOn(check)}
            below={<Readings readings={check.readings} />}
          >
            <span className="text-soft">{check.excluded ? "Unless" : "When"}</span>{" "}
            <LongText first={300}>{`${check.text}.`}</LongText>
          </TruthItem>
        ))}
      </ul>
      {more}
    </>
  );
}
