import type { ReactNode } from "react";
import type { Packet } from "@/lib/proposals/packet";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { FieldRow, FieldTable } from "./fields";
import { JsonValue } from "./value";

export function Outcome({
  packet: { proposal, outcome = {}, idempotencyKey },
}: {
  packet: Packet;
}): ReactNode {
  if (!proposal.redeemedAt) return null;
  const { result, items, resultOmitted } = outcome;
  return (
    <Section title="The execution, as the agent reported it">
      <FieldTable>
        <FieldRow name="Started">
          <Time at={proposal.redeemedAt.toISOString()} />
        </FieldRow>
        <FieldRow name="Idempotency key">
          <code className="font-mono text-sm wrap-anywhere">{idempotencyKey}</code>
        </FieldRow>
        {result !== undefined && (
          <FieldRow name="Result">
            <JsonValue json={JSON.stringify(result)} />
          </FieldRow>
        )}
        {resultOmitted && (
          <FieldRow name="Result not kept">
            <Text>{resultOmitted}</Text>
          </FieldRow>
        )}
        {items && (
          <FieldRow name="Items">
            <JsonValue json={JSON.stringify(items)} />
          </FieldRow>
        )}
      </FieldTable>
    </Section>
  );
}
