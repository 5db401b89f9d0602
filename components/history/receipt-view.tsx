import type { ReactNode } from "react";
import type { Receipt } from "@/lib/history/formats";
import type { Verified } from "@/lib/history/verify";
import type { Packet } from "@/lib/packet/packet";
import { FieldRow, FieldTable } from "../packet/field-table";
import { Header } from "../packet/header";
import { Outcome } from "../packet/outcome";
import { SheetBody } from "../packet/sheet-body";
import { lookOf } from "../packet/status";
import { Timeline } from "../packet/timeline";
import { ButtonLink, DownloadLink } from "../ui/button";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Print } from "./proof-buttons";

interface Proof {
  receipt: Receipt;
  verified: Verified;
}

function Exact({ children }: { children: string }): ReactNode {
  return <code className="font-mono text-sm break-all whitespace-pre-wrap">{children}</code>;
}

function Sealed({ receipt, verified: { contents, passkeys } }: Proof): ReactNode {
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
        {contents.absent > 0 &&
          " Run state, rules’ findings, and whatever may hold a secret or restricted evidence are in it only as hashes."}
      </p>
    </>
  );
}

/** In place of the proof, `proof` may say why there is none. */
export function ReceiptView({
  packet,
  proof,
}: {
  packet: Packet;
  proof: Proof | string;
}): ReactNode {
  const { proposal, sheet, agent, connection } = packet;
  return (
    <main className="min-h-dvh bg-card">
      <div className="@container mx-auto grid max-w-4xl grid-cols-1 gap-5 p-4 md:p-9">
        <header className="flex flex-wrap items-center gap-2">
          <h1 className="mr-auto text-lg font-semibold">Countersign receipt</h1>
          <div className="flex flex-wrap gap-2 print:hidden">
            <ButtonLink href={`/proposals/${proposal.id}`}>Back</ButtonLink>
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
        <Header sheet={sheet} agent={agent.name} heading="p" />
        <FieldTable>
          <FieldRow name="Status">{lookOf(proposal.status, proposal.mode)[0]}</FieldRow>
          <FieldRow name="Proposal">
            <Exact>{proposal.id}</Exact>
          </FieldRow>
          <FieldRow name="Digest">
            <Exact>{proposal.digest}</Exact>
          </FieldRow>
        </FieldTable>
        <SheetBody
          title={proposal.grantExpiresAt ? "What was granted" : "What was proposed"}
          {...{ sheet, connection }}
        />
        <Outcome packet={packet} />
        <Section title="Timeline">
          <Timeline
            moments={packet.timeline}
            mode={proposal.mode}
            linked={false}
            byConnector={connection !== undefined}
          />
        </Section>
        {typeof proof !== "string" && (
          <Section title="In the signed log">
            <Sealed {...proof} />
          </Section>
        )}
      </div>
    </main>
  );
}
