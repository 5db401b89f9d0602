import type { ReactNode } from "react";
import { isWaiting } from "@/lib/gate/proposal";
import type { ProposalRecord } from "@/lib/packet/record";
import type { Moment } from "@/lib/packet/timeline";
import { Claims } from "../packet/claims";
import { ConnectorRequest } from "../packet/enforcement";
import { Erasures } from "../packet/erasures";
import { Explanation } from "../packet/explanation";
import { Incident, isAboutIncident } from "../packet/incident";
import { Outcome } from "../packet/outcome";
import { SinceEarlier } from "../packet/revision";
import { SheetBody } from "../packet/sheet-body";
import { modeNames } from "../packet/status";
import { Timeline } from "../packet/timeline";
import { ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Section } from "../ui/page";
import { Chain } from "./chain";
import { Decision } from "./decision";
import { FollowUp } from "./follow-up";
import { RecordHeading } from "./heading";
import { Refusals } from "./refusals";
import { SideBySide } from "./side-by-side";
import { Summary } from "./summary";
import { Verdict } from "./verdict";

export function RecordView({ record }: { record: ProposalRecord }): ReactNode {
  const { proposal, packet, erasures, decisions, refused, chain, timeline, may } = record;
  const moments = (title: string, some: Moment[]): ReactNode =>
    some.length > 0 && (
      <Section title={title}>
        <Timeline
          moments={some}
          mode={proposal.mode}
          linked={may.openRules}
          byConnector={proposal.connectorId !== null}
        />
      </Section>
    );
  return (
    <article
      tabIndex={0}
      aria-label="Record"
      className="@container relative min-h-0 min-w-0 flex-1 overflow-y-auto outline-none focus-visible:shadow-[inset_0_2px_var(--color-accent)]"
    >
      <div className="mx-auto grid max-w-6xl grid-cols-1 gap-5 p-4 md:px-9 md:py-6">
        <RecordHeading record={record} />
        <div className="grid grid-cols-1 gap-2">
          <Verdict record={record} />
          {packet && <Incident packet={packet} />}
          <Erasures erasures={erasures} />
        </div>
        <div className="grid grid-cols-1 gap-2">
          <Summary record={record} />
          <Links record={record} />
          {record.followUp && <FollowUp followUp={record.followUp} />}
        </div>
        <WhatRan record={record} />
        {decisions.length > 0 && (
          <Section title="Decisions">
            <ol className="grid grid-cols-1 gap-4">
              {decisions.map((past) => (
                <Decision key={past.version} {...{ past, packet }} />
              ))}
            </ol>
          </Section>
        )}
        {refused.length > 0 && (
          <Section title="Refused redemptions">
            <Refusals refused={refused} />
          </Section>
        )}
        {moments(
          "Revocations that came too late",
          timeline.filter(({ type }) => type === "revocation.too_late"),
        )}
        {packet ? (
          <Outcome packet={packet} />
        ) : (
          moments("Incidents", timeline.filter(isAboutIncident))
        )}
        {chain.length > 0 && (
          <Section title="Revisions">
            <Chain chain={chain} current={proposal.id} />
          </Section>
        )}
        {packet && (
          <>
            <SinceEarlier packet={packet} />
            <Claims packet={packet} />
            <Disclosure summary="The rules and routes behind it">
              <Explanation id={proposal.id} linked={may.openRules} />
            </Disclosure>
          </>
        )}
        {moments("Timeline", timeline)}
      </div>
    </article>
  );
}

function Links({ record: { proposal, packet, may } }: { record: ProposalRecord }): ReactNode {
  const links = Object.entries({
    Packet: packet && `/proposals/${proposal.id}`,
    Receipt: `/proposals/${proposal.id}/receipt`,
    "Erase or hold": may.erase && `/settings/retention?proposal=${proposal.id}`,
  });
  return (
    <div className="flex flex-wrap gap-2">
      {links.map(
        ([name, href]) =>
          href && (
            <ButtonLink key={name} href={href} prefetch={false} small>
              {name}
            </ButtonLink>
          ),
      )}
    </div>
  );
}

/** Where nothing was presented there is only one side, and that is drawn as in the packet. */
function WhatRan({ record: { proposal, packet, match } }: { record: ProposalRecord }): ReactNode {
  if (!packet) return null;
  const { ruleId, mode, grantExpiresAt, status } = proposal;
  if (match.pairs.length === 0) {
    return (
      <SheetBody
        title={grantExpiresAt ? "What was granted" : "What was proposed"}
        {...{ sheet: packet.sheet, connection: packet.connection, past: !isWaiting(status) }}
      />
    );
  }
  const granted = ruleId ? "Allowed" : "Approved";
  const ran = mode === "live" ? "Executed" : `In the ${modeNames[mode]}`;
  return (
    <>
      <Section title={`${granted} against executed`}>
        <SideBySide pairs={match.pairs} sides={[granted, ran]} />
        <p className="text-sm text-soft">
          {packet.connection
            ? "On the right is what Countersign redeemed the grant with, before it sent the request."
            : "On the right is what the agent’s code presented when it redeemed the grant."}
        </p>
      </Section>
      <ConnectorRequest packet={packet} />
    </>
  );
}
