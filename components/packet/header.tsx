import type { ReactNode } from "react";
import type { Packet } from "@/lib/proposals/packet";
import { BackToInbox } from "../inbox/back-to-inbox";
import { Text } from "../ui/text";
import { Time, TimeLeft } from "../ui/time";
import { EnvironmentTag } from "./status";

function Named({ children }: { children: string }): ReactNode {
  return (
    <b className="font-semibold text-ink">
      <Text>{children}</Text>
    </b>
  );
}

export function Header({
  packet: { proposal, request, sentence, agent },
}: {
  packet: Packet;
}): ReactNode {
  const { target, onBehalfOf, environment, notBefore } = request.action;
  const deadline = proposal.redeemedAt ? undefined : proposal.deadline?.toISOString();
  return (
    <header className="grid grid-cols-1 gap-1.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm text-soft">
        <BackToInbox />
        <EnvironmentTag environment={environment} />
        {deadline && (
          <p className="sm:ml-auto">
            {proposal.status === "pending" ? "Refused unless decided by" : "Usable until"}{" "}
            <Time at={deadline} /> · <TimeLeft until={deadline} />
          </p>
        )}
      </div>
      <h1 className="text-xl font-semibold tracking-tight md:text-2xl">
        <Text>{sentence}</Text>
      </h1>
      <p className="text-soft">
        Asked by <Named>{agent.name}</Named>
        {onBehalfOf && (
          <>
            {" "}
            for <Named>{onBehalfOf}</Named>
          </>
        )}
        {target && (
          <>
            , on {target.type} <Named>{target.id}</Named>
          </>
        )}
        , in <Named>{environment}</Named>.
        {notBefore && (
          <>
            {" "}
            It may not run before <Time at={notBefore} />.
          </>
        )}
        {proposal.status === "pending" && " Nothing has run."}
      </p>
    </header>
  );
}
