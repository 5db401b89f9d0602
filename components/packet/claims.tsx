import type { ReactNode } from "react";
import type { Packet } from "@/lib/packet/packet";
import { LongText } from "../ui/folded";
import { Section } from "../ui/page";
import { EvidenceItem } from "./evidence";

/** Set apart by a broken line, since nothing in it has been checked. */
export function Claims({ packet: { claims, proposal, may } }: { packet: Packet }): ReactNode {
  const { note, uncertainty, evidence = [] } = claims;
  if (!note && !uncertainty && evidence.length === 0) return null;
  return (
    <div className="rounded-lg border border-dashed border-edge px-3.5 py-3">
      <Section title="The agent says (not verified)">
        {note && (
          <p>
            <LongText>{note}</LongText>
          </p>
        )}
        {uncertainty && (
          <p>
            <span className="text-soft">Unsure: </span>
            <LongText>{uncertainty}</LongText>
          </p>
        )}
        {evidence.map((item, index) => (
          <EvidenceItem
            key={index}
            id={proposal.id}
            index={index}
            evidence={item}
            mayOpen={may.decide}
          />
        ))}
      </Section>
    </div>
  );
}
