import type { ReactNode } from "react";
import { isWaiting } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/packet/packet";
import type { OpenOffer } from "@/lib/policy/answer-preset";
import { PresetOffers } from "../agents/preset-offers";
import { DecisionBar } from "../decisions/decision-bar";
import { subjectOf } from "../decisions/subject";
import { BackToInbox } from "../inbox/back-to-inbox";
import { KeepCurrent } from "../inbox/keep-current";
import { Section } from "../ui/page";
import { Time, TimeLeft } from "../ui/time";
import { Claims } from "./claims";
import { ConnectorRequest } from "./enforcement";
import { Erasures } from "./erasures";
import { ExactAction } from "./exact-action";
import { Header } from "./header";
import { Outcome } from "./outcome";
import { Related } from "./related";
import { Revision } from "./revision";
import { SheetBody } from "./sheet-body";
import { Provenance, Standing } from "./standing";
import { Timeline } from "./timeline";

export function PacketView({ packet, offers }: { packet: Packet; offers: OpenOffer[] }): ReactNode {
  const { proposal, sheet, agent, may, outcome, connection } = packet;
  const deadline = proposal.redeemedAt ? undefined : proposal.deadline?.toISOString();
  const clock = deadline && (
    <p className="@xl:ml-auto">
      {proposal.status === "pending" ? "Refused unless decided by" : "Usable until"}{" "}
      <Time at={deadline} /> · <TimeLeft until={deadline} />
    </p>
  );
  // With several tables, nothing says which of them the items are about.
  const items =
    sheet.params.filter(({ view }) => view === "table").length === 1 ? outcome?.items : undefined;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <KeepCurrent id={proposal.id} token={packet.freshness.token} />
      <article
        tabIndex={0}
        aria-label="Packet"
        className="@container relative min-h-0 flex-1 overflow-y-auto outline-none focus-visible:shadow-[inset_0_2px_var(--color-accent)]"
      >
        <div className="mx-auto grid max-w-5xl grid-cols-1 gap-5 p-4 md:px-9 md:py-6">
          <Header sheet={sheet} agent={agent.name} lead={<BackToInbox />} clock={clock} />
          <Standing packet={packet} />
          <Erasures erasures={packet.erasures} />
          <Revision packet={packet} />
          <Outcome packet={packet} />
          <SheetBody
            title={
              proposal.status === "pending"
                ? proposal.mode === "live"
                  ? "What will run"
                  : "What is offered"
                : proposal.grantExpiresAt
                  ? "What was granted"
                  : "What was proposed"
            }
            {...{ sheet, items, connection }}
            past={!isWaiting(proposal.status)}
            owner={agent.owner}
            openAs={may.decide ? proposal.id : undefined}
          >
            <ConnectorRequest packet={packet} />
          </SheetBody>
          <Claims packet={packet} />
          <Related packet={packet} />
          <PresetOffers offers={offers} />
          <Section title="Timeline">
            <Timeline
              moments={packet.timeline}
              mode={proposal.mode}
              linked={may.openRules}
              byConnector={connection !== undefined}
            />
            <Provenance packet={packet} />
            <ExactAction packet={packet} />
            <p className="flex gap-4 text-sm">
              <a href={`/history/${proposal.id}`} className="link">
                Record
              </a>
              <a href={`/proposals/${proposal.id}/receipt`} className="link">
                Receipt
              </a>
            </p>
          </Section>
        </div>
      </article>
      <DecisionBar subject={subjectOf(packet)} />
    </div>
  );
}
