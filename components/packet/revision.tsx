import type { ReactNode } from "react";
import type { Packet } from "@/lib/packet/packet";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Changes } from "./artifacts";
import { Erasures } from "./erasures";
import { FieldRow, FieldTable } from "./field-table";
import { ReportRows, sourceOf } from "./outcome";

/** How this proposal differs from the one before it, and from what the agent asked for. */
export function Revision({ packet }: { packet: Packet }): ReactNode {
  const { reviewerChanges, proposal, sheet } = packet;
  return (
    <>
      {reviewerChanges.length > 0 && (
        <Section
          title={
            proposal.status === "revision_requested"
              ? "The reviewer’s edit"
              : "Narrowed from what the agent asked for"
          }
        >
          <Changes changes={reviewerChanges} sheet={sheet} />
        </Section>
      )}
      <SinceEarlier packet={packet} />
    </>
  );
}

export function SinceEarlier({ packet: { revision, sheet } }: { packet: Packet }): ReactNode {
  return (
    <>
      {revision && (
        <Section
          title={
            <>
              Changed since{" "}
              {revision.reviewer ? (
                <>
                  the version that <Text>{revision.reviewer}</Text> reviewed
                </>
              ) : (
                "the proposal that it revises"
              )}{" "}
              {revision.asEdited !== undefined &&
                (revision.asEdited ? (
                  <Tag tone="good">exactly as edited</Tag>
                ) : (
                  <Tag tone="bad">not what the edit asked for</Tag>
                ))}
            </>
          }
        >
          {revision.note && (
            <p>
              <span className="text-soft">Their note:</span> <Text>{revision.note}</Text>
            </p>
          )}
          {revision.changes.length > 0 ? (
            <Changes changes={revision.changes} sheet={sheet} />
          ) : (
            <p>
              {revision.erasures.whole
                ? "That version has been erased, so the two cannot be compared."
                : "Nothing: the action and its facts are the same."}
            </p>
          )}
          <Erasures erasures={revision.erasures} />
        </Section>
      )}
      {revision?.dryRun && (
        <Section
          title={`The dry run of ${revision.changes.length > 0 ? "that earlier version" : "this action"}, ${sourceOf(revision.dryRun.byConnector)}`}
        >
          <FieldTable>
            <FieldRow name="Status">{revision.dryRun.status}</FieldRow>
            <ReportRows report={revision.dryRun} />
          </FieldTable>
        </Section>
      )}
    </>
  );
}
