import { z } from "zod";
import * as gate from "@/lib/gate/reroute";
import type { PersonActor } from "@/lib/platform/audit";
import { changeProposal, notFound } from "./change";
import { assignment } from "./decide";

export const reassignInput = assignment.extend({ id: z.string() });

/** An admin finds reviewers for a proposal that has none. Nothing of its content comes back. */
export async function reassign(
  actor: PersonActor,
  { id, ...to }: z.output<typeof reassignInput>,
): Promise<void> {
  await changeProposal(
    actor,
    id,
    (s) => {
      if (!s.person) throw notFound();
      return gate.reassign(s, s.person, to);
    },
    ({ roles }) => roles.includes("admin"),
  );
}
