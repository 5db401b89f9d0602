import type { ReactNode } from "react";
import { isWaiting } from "@/lib/gate/proposal";
import type { Receipt } from "@/lib/history/formats";
import type { Verified } from "@/lib/history/verify";
import type { ProposalRecord } from "@/lib/packet/record";
import { Erasures } from "../packet/erasures";
import { FieldRow, FieldTable } from "../packet/field-table";
import { Outcome } from "../packet/outcome";
import { SheetBody } from "../packet/sheet-body";
import { Timeline } from "../packet/timeline";
import { RecordHeading } from "../record/heading";
import { Summary } from "../record/summary";
import { Verdict } from "../record/verdict";
import { ButtonLink, DownloadLink } from "../ui/button";
import { Exact } from "../ui/exact";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Print } from "./proof-buttons";

interface Proof {
  receipt: Receipt;
  verified: Verified;
}

/** Why the JSON gives some content only as a hash. */
function withheld({ packet, erasures }: ProposalRecord): string[] {
  return [
    Object.values(packet?.sheet.type.fields ?? {}).some(({ secret }) => secret) &&
      "Its action type has a secret field, and content matches its hash only whole, so the JSON gives the action, its facts and its outcome only as hashes.",
    packet?.claims.evidence?.some(({ restricted }) => restricted) &&
      "Some evidence is restricted, so the JSON gives the agent’s note and evidence only as a hash.",
    erasures.moments.length > 0 &&
      "Of what was erased only the hashes remain, and the proofs still hold.",
    "Any run state and rules’ findings are only ever given as hashes.",
  ].filter((reason) => typeof reason === "string");
}

function Sealed({
  receipt,
  verified: { contents, passkeys },
  record,
}: Proof & { record: ProposalRecord }): ReactNode {
  return (
    <>
      <FieldTable>
        <FieldRow name="Entries">
          {receipt.entries.map(({ index, event }) => (
            <p key={index}>
              <Exact>{`${index}  ${event.at}  ${event.type}`}</Exact>
            </p>
          ))}
        </FieldRow>
        <FieldRow name="Passkey signatures">{passkeys}</FieldRow>
        <FieldRow name="Checkpoint">
          <Exact>{receipt.checkpoint}</Exact>
        </FieldRow>
        <FieldRow name="Public key">
          <Exact>{receipt.key}</Exact>
        </FieldRow>
      </FieldTable>
      <p className="text-sm text-soft">
        This page is the server’s word. The JSON holds the proofs: check it with{" "}
        <code className="font-mono">countersign audit verify FILE</code>.
        {contents.absent > 0 && ` ${withheld(record).join(" ")}`}
      </p>
    </>
  );
}

/** In place of the proof, `proof` may say why there is none. */
export function ReceiptView({
  record,
  proof,
}: {
  record: ProposalRecord;
  proof: Proof | string;
}): ReactNode {
  const { proposal, packet } = record;
  return (
    <main className="min-h-dvh bg-card">
      <div className="@container mx-auto grid max-w-4xl grid-cols-1 gap-5 p-4 md:p-9">
        <header className="flex flex-wrap items-center gap-2">
          <h1 className="mr-auto text-lg font-semibold">Countersign receipt</h1>
          <div className="flex flex-wrap gap-2 print:hidden">
            <ButtonLink href={`/history/${proposal.id}`} prefetch={false}>
              Record
            </ButtonLink>
            <Print />
            <DownloadLink href={`/proposals/${proposal.id}/receipt/json`}>
              Download JSON
            </DownloadLink>
          </div>
        </header>
        {typeof proof === "string" && (
          <Notice tone="bad" role="alert">
            <b>This receipt cannot be proved.</b> {proof}
          </Notice>
        )}
        <RecordHeading record={record} heading="p" />
        <Verdict record={record} />
        <Erasures erasures={record.erasures} />
        <Summary record={{ ...record, may: { ...record.may, openRules: false } }} />
        {packet && (
          <>
            <SheetBody
              title={proposal.grantExpiresAt ? "What was granted" : "What was proposed"}
              sheet={packet.sheet}
              connection={packet.connection}
              past={!isWaiting(proposal.status)}
            />
            <Outcome packet={packet} />
          </>
        )}
        <Section title="Timeline">
          <Timeline
            moments={record.timeline}
            mode={proposal.mode}
            linked={false}
            byConnector={proposal.connectorId !== null}
          />
        </Section>
        {typeof proof !== "string" && (
          <Section title="In the signed log">
            <Sealed {...proof} record={record} />
          </Section>
        )}
      </div>
    </main>
  );
}
