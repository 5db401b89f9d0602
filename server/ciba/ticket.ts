import type { AgentActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { seal, unseal } from "@/lib/platform/secrets";

/** What an `auth_req_id` stands for. It is sealed for one client, so nothing need be stored. */
export interface Ticket {
  proposalId: string;
  flat: boolean;
}

const purposeFor = ({ id }: AgentActor): string => `auth_req_id ${id}`;

export function sealTicket(client: AgentActor, ticket: Ticket): string {
  return seal(purposeFor(client), JSON.stringify(ticket));
}

export function openTicket(client: AgentActor, sealed: string): Ticket {
  try {
    return JSON.parse(unseal(purposeFor(client), sealed)) as Ticket; // Only `sealTicket` makes one.
  } catch {
    throw new Fault(
      "invalid_grant",
      "This auth_req_id was not issued to this client. Make a new authentication request.",
    );
  }
}
