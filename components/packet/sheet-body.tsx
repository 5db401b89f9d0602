import type { ReactNode } from "react";
import type { Artifact } from "@/lib/packet/artifacts";
import type { Destination } from "@/lib/packet/sending";
import type { Sheet } from "@/lib/packet/sheet";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Artifacts } from "./artifacts";
import type { Setting } from "./artifacts/artifact";
import { Strength } from "./enforcement";
import { TruthItem } from "./truth-item";

const isLabel = ({ field }: Artifact): boolean => field.change === "label";

/** What the action will do, what must hold, and how to recover: the part that a type describes. */
export function SheetBody({
  title,
  owner,
  connection,
  children,
  ...setting
}: {
  title: string;
  owner?: string;
  connection?: Destination;
  /** What follows the facts. */
  children?: ReactNode;
} & Setting): ReactNode {
  const { params, facts, conditions, type } = setting.sheet;
  const { past } = setting;
  const [covered, checked] = [params, facts].map((rows) => rows.filter((row) => !isLabel(row))) as [
    Artifact[],
    Artifact[],
  ];
  const labels = [...params, ...facts].filter(isLabel);
  return (
    <>
      <Section title={title}>
        {covered.length > 0 ? (
          <Artifacts rows={covered} {...setting} />
        ) : (
          <p>The action has no parameters that a decision covers.</p>
        )}
      </Section>
      <Section
        title={past ? "What had to hold for it to run" : "Checked again just before it runs"}
      >
        {checked.length > 0 ? (
          <Artifacts rows={checked} {...setting} items={undefined} />
        ) : (
          <p>
            {past
              ? "There were no facts, so a change in the meantime could not stop it."
              : "There are no facts, so a change in the meantime will not stop it."}
          </p>
        )}
        {conditions.length > 0 && (
          <ul className="grid gap-0.5">
            {conditions.map((condition, index) => (
              <Condition key={index} {...condition} past={past} />
            ))}
          </ul>
        )}
        <Strength connection={connection} audience={type.audience} past={past} />
      </Section>
      {children}
      {labels.length > 0 && (
        <Section
          title={`Not covered by the decision: these labels ${past ? "were free to" : "may"} change`}
        >
          <Artifacts rows={labels} {...setting} items={undefined} />
        </Section>
      )}
      <div className="grid gap-5 @xl:grid-cols-2">
        <Section title="If it turns out wrong">
          <p>{type.recovery ? <Text>{type.recovery}</Text> : "No way to recover is on record."}</p>
          {owner && (
            <p className="text-sm text-soft">
              Owner: <Text>{owner}</Text>
            </p>
          )}
        </Section>
        {type.policy && (
          <Section title="Governing policy">
            <p>
              {type.policy.url ? (
                <a
                  href={type.policy.url}
                  target="_blank"
                  rel="noopener noreferrer"
                  className="link"
                >
                  <Text>{type.policy.name}</Text>
                </a>
              ) : (
                <Text>{type.policy.name}</Text>
              )}
              {type.policy.version && (
                <span className="text-soft">
                  , version <Text>{type.policy.version}</Text>
                </span>
              )}
            </p>
            {type.policy.url && (
              <p className="text-sm text-soft">{new URL(type.policy.url).host}</p>
            )}
          </Section>
        )}
      </div>
    </>
  );
}

const remarks = {
  true: ["It holds now.", "It held."],
  false: ["It does not hold.", "It did not hold."],
  undefined: [
    "This could not be checked, so your answer settles it.",
    "This could not be checked.",
  ],
} as const;

function Condition({
  text,
  truth,
  past,
}: Sheet["conditions"][number] & Pick<Setting, "past">): ReactNode {
  const remark =
    remarks[truth === undefined ? "undefined" : truth ? "true" : "false"][past ? 1 : 0];
  return (
    <TruthItem {...{ truth, remark }}>
      Required: <Text>{text}</Text>.
    </TruthItem>
  );
}

/** What the sheet itself gives cause to warn of. */
export function SheetWarnings({ sheet: { lookAlikes, conditions } }: { sheet: Sheet }): ReactNode {
  const unchecked = conditions.filter(({ truth }) => truth === undefined);
  return (
    <>
      {lookAlikes.incomplete && (
        <Notice tone="warn">
          <b>It names too many domains</b> to check them all for look-alikes.
        </Notice>
      )}
      {lookAlikes.found.length > 0 && (
        <Notice tone="bad">
          {lookAlikes.found.slice(0, 10).map(({ domain, ascii, resembles }) => (
            <p key={domain}>
              <b>Look-alike domain: </b>
              <code className="font-mono tracking-wider">
                <Text>{domain}</Text>
              </code>{" "}
              {resembles ? (
                <>
                  is not{" "}
                  <code className="font-mono tracking-wider">
                    <Text>{resembles}</Text>
                  </code>
                </>
              ) : (
                "mixes alphabets"
              )}
              {ascii && (
                <>
                  , and is really <code className="font-mono">{ascii}</code>
                </>
              )}
              .
            </p>
          ))}
          {lookAlikes.found.length > 10 && <p>And {lookAlikes.found.length - 10} more.</p>}
        </Notice>
      )}
      {unchecked.length > 0 && (
        <Notice tone="warn">
          <b>A requirement could not be checked:</b>{" "}
          <Text>{unchecked.map(({ text }) => text).join("; ")}</Text>.
        </Notice>
      )}
    </>
  );
}
