import type { ReactNode } from "react";
import type { Outcome as Reported } from "@/lib/gate/content";
import type { Packet } from "@/lib/packet/packet";
import { Disclosure } from "../ui/disclosure";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Changes } from "./artifacts";
import { FieldRow, FieldTable } from "./field-table";
import { SendRows } from "./sends";
import { modeNames } from "./status";
import { JsonValue } from "./value";

export const sourceOf = (byConnector: boolean): string =>
  byConnector ? "as Countersign recorded it" : "as the agent reported it";

export function ReportRows({
  report: { result, items, resultOmitted },
}: {
  report: Reported;
}): ReactNode {
  const tally = (["succeeded", "failed", "unknown"] as const).flatMap((status) => {
    const count = items?.filter((item) => item.status === status).length;
    return count ? [`${count.toLocaleString("en")} ${status}`] : [];
  });
  const troubled =
    items
      ?.map((item, index) => ({ position: index + 1, ...item }))
      .filter(({ status }) => status !== "succeeded") ?? [];
  return (
    <>
      {result !== undefined && (
        <FieldRow name="Result">
          <div>
            <JsonValue json={JSON.stringify(result)} />
          </div>
        </FieldRow>
      )}
      {resultOmitted && (
        <FieldRow name="No result">
          <Text>{resultOmitted}</Text>
        </FieldRow>
      )}
      {items && (
        <FieldRow name="Items">
          <p className="font-semibold">{tally.join(", ")}</p>
          {troubled.length > 0 && (
            <Disclosure summary="Those that did not succeed">
              <JsonValue json={JSON.stringify(troubled)} />
            </Disclosure>
          )}
          <Disclosure summary="Every item">
            <JsonValue json={JSON.stringify(items)} />
          </Disclosure>
        </FieldRow>
      )}
    </>
  );
}

export function Outcome({ packet }: { packet: Packet }): ReactNode {
  const { proposal, outcome = {}, sends, contradiction, drifted, sheet } = packet;
  if (!sends) return null;
  const byConnector = packet.connection !== undefined;
  return (
    <>
      <Section title={`The ${modeNames[proposal.mode]}, ${sourceOf(byConnector)}`}>
        <FieldTable>
          <SendRows sends={sends} byConnector={packet.connection?.request !== undefined} />
          <ReportRows report={outcome} />
        </FieldTable>
      </Section>
      {drifted.length > 0 && (
        <Section title="What had changed when it ran, within what was allowed">
          <Changes changes={drifted} sheet={sheet} />
        </Section>
      )}
      {contradiction && (
        <Section title={`The later ${byConnector ? "reply" : "report"}, which contradicts it`}>
          <FieldTable>
            <FieldRow name="Status">{contradiction.status}</FieldRow>
            <ReportRows report={contradiction} />
          </FieldTable>
        </Section>
      )}
    </>
  );
}
