import type { ReactNode } from "react";
import type { ProposalRecord } from "@/lib/packet/record";
import { Header } from "../packet/header";
import { EnvironmentTag } from "../packet/status";
import { Text } from "../ui/text";

/** The packet's header or, once that is erased, the little that says what was asked. */
export function RecordHeading({
  record: { packet, proposal, agent },
  heading: Heading = "h1",
}: {
  record: ProposalRecord;
  heading?: "h1" | "p";
}): ReactNode {
  if (packet) return <Header sheet={packet.sheet} agent={agent} heading={Heading} />;
  return (
    <header className="grid grid-cols-1 justify-items-start gap-1.5">
      <EnvironmentTag environment={proposal.environment} />
      <Heading className="text-xl font-semibold tracking-tight wrap-anywhere @xl:text-2xl">
        {proposal.type} <span className="font-normal text-soft">(content erased)</span>
      </Heading>
      <p className="text-soft">
        Asked by <Text>{agent}</Text>.
      </p>
    </header>
  );
}
