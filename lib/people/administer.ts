import type { Role } from "@/lib/gate/authority";
import { audited, takeTurn, type Recorder, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { activePeople, requireRole, type Manager } from "./standing";

export interface Aftermath {
  /** Only the operator can bring this about, and only the operator can mend it. */
  noAdminLeft: boolean;
}

/** Changes of people take turns, so each is judged by what the one before it left. */
export function administer(
  actor: Manager,
  change: (tx: Transaction, record: Recorder) => Promise<void>,
): Promise<Aftermath> {
  requireRole(actor, "admin");
  return audited(actor, async (tx, record) => {
    await takeTurn(tx);
    const admins = await activePeople(["admin"], tx);
    if (actor.kind === "person" && !admins.some(({ id }) => id === actor.id)) {
      throw new Fault("forbidden", "You are no longer an admin. Ask one to make this change.");
    }
    await change(tx, record);
    const noAdminLeft = admins.length > 0 && (await activePeople(["admin"], tx)).length === 0;
    if (noAdminLeft && actor.kind === "person") {
      throw new Fault("conflict", "You are the last admin. Give someone else that role first.");
    }
    return { noAdminLeft };
  });
}

/** What an audit event says of a person, before a change and after it. */
export async function accessOf(
  tx: Transaction,
  id: string,
): Promise<{ roles: Role[]; teamIds: string[]; disabled: boolean }> {
  const { roles, memberships, disabledAt } = await tx.person.findUniqueOrThrow({
    where: { id },
    include: { memberships: { orderBy: { teamId: "asc" } } },
  });
  return { roles, teamIds: memberships.map(({ teamId }) => teamId), disabled: disabledAt !== null };
}
