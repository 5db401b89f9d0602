import * as people from "@/lib/people/manage-people";
import * as passkeys from "@/lib/people/passkeys";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";

/** Inboxes and waiting agents then learn at once what the change has done to open proposals. */
function caughtUp<Input extends unknown[], Value>(
  change: (...input: Input) => Promise<Value>,
): (...input: Input) => Promise<Value> {
  return async (...input) => {
    const value = await change(...input);
    await catchUpUnused();
    return value;
  };
}

export const addPerson = caughtUp(people.addPerson);
export const updatePerson = caughtUp(people.updatePerson);
export const disablePerson = caughtUp(people.disablePerson);
export const removePasskey = caughtUp(passkeys.removePasskey);
export const removeLostPasskeys = caughtUp(passkeys.removeLostPasskeys);

export const enablePerson = caughtUp(async (...input: Parameters<typeof people.enablePerson>) => {
  // First, so that whatever their disabling voided is on record before they count again.
  await catchUpUnused({ approvals: { isEmpty: false } });
  await people.enablePerson(...input);
});
