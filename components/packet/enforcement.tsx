import type { ReactNode } from "react";
import { isWaiting } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/packet/packet";
import type { Destination } from "@/lib/packet/sending";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Request } from "./request";

/** Which of the three strengths applies, and who reads the facts. */
export function Strength({
  connection,
  audience,
  past,
}: {
  connection?: Destination;
  audience?: string;
  past?: boolean;
}): ReactNode {
  const [name, meaning] = connection
    ? [
        "a connector",
        `Only Countersign holds the connector’s credential, so even a compromised agent cannot use it. ${
          connection.readsFacts
            ? `Countersign read these facts from ${connection.host} itself, ignoring the agent’s, and ${past ? "had to read them again before sending" : "reads them again before it sends"}.`
            : "It reads no facts, and ignores the agent’s."
        }`,
      ]
    : audience
      ? [
          "an action token",
          `If ${audience} demands one, it also stops an agent that skips the guard. The agent’s own code reads the facts.`,
        ]
      : [
          "the guard",
          "It reads the facts in the agent’s own code, and stops a confused model but not a compromised process.",
        ];
  return (
    <p className="text-sm text-soft">
      <b className="font-semibold text-ink">Enforced by {name}.</b> <Text>{meaning}</Text>
    </p>
  );
}

/** What a connector sends for the present offer, and the race that it cannot close. */
export function ConnectorRequest({
  packet: { connection, proposal },
}: {
  packet: Packet;
}): ReactNode {
  if (!connection) return null;
  const { host, request, conditional, readsFacts } = connection;
  const waiting = isWaiting(proposal.status);
  const verb = proposal.redeemedAt ? "sent" : waiting ? "will send" : "would have sent";
  return (
    <Section title={`The request that Countersign ${verb}`}>
      {request ? (
        <Request request={request} />
      ) : (
        <p>None: the connector cannot save a draft, so nothing goes to {host}.</p>
      )}
      {waiting &&
        proposal.mode === "live" &&
        readsFacts &&
        (conditional ? (
          <p className="text-sm text-soft">
            The write is conditional, so {host} refuses it if the record changes at the last
            instant.
          </p>
        ) : (
          <Notice tone="plain">
            <b>A change at the last instant would go unnoticed.</b> This write is not conditional.
            If something changes at {host} between the last reading of the facts and the request’s
            arrival, it still runs.
          </Notice>
        ))}
    </Section>
  );
}
