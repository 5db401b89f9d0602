import type { ReactNode } from "react";
import type { Packet } from "@/lib/proposals/packet";
import { DecisionBar } from "../decisions/decision-bar";
import { subjectOf } from "../decisions/subject";
import { KeepCurrent } from "../inbox/keep-current";
import { Section } from "../ui/page";
import { Claims } from "./claims";
import { ExactAction } from "./exact-action";
import { Fields } from "./fields";
import { Header } from "./header";
import { Outcome } from "./outcome";
import { Related } from "./related";
import { Standing } from "./standing";
import { Timeline } from "./timeline";

export function PacketView({ packet }: { packet: Packet }): ReactNode {
  const { proposal, request } = packet;
  const { params } = request.action;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <KeepCurrent id={proposal.id} version={proposal.version} />
      <article
        tabIndex={0}
        aria-label="Packet"
        className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div className="mx-auto grid max-w-5xl grid-cols-1 gap-5 p-4 md:px-9 md:py-6">
          <Header packet={packet} />
          <Standing packet={packet} />
          <Section title={proposal.status === "pending" ? "What will run" : "What was proposed"}>
            {Object.keys(params).length > 0 ? (
              <Fields json={JSON.stringify(params)} />
            ) : (
              <p>The action has no parameters.</p>
            )}
          </Section>
          <Section title="Checked again just before it runs">
            {proposal.hasFacts ? (
              <Fields json={JSON.stringify(request.facts)} />
            ) : (
              <p>
                Nothing. The agent’s code gave no facts, so a change in the meantime will not stop
                it.
              </p>
            )}
            <p className="text-sm text-soft">
              Enforced by the guard in the agent’s own code, which stops a confused model but not a
              compromised process.
            </p>
          </Section>
          <Outcome packet={packet} />
          <Claims packet={packet} />
          <Related packet={packet} />
          <Section title="Timeline">
            <Timeline moments={packet.timeline} />
            <ExactAction packet={packet} />
          </Section>
        </div>
      </article>
      <DecisionBar subject={subjectOf(packet)} />
    </div>
  );
}
