"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { sessionToken } from "@/app/_server/viewer";
import { roles } from "@/lib/gate/authority";
import {
  changePassword,
  endOtherSessions,
  nameInput,
  passwordInput,
  rename,
} from "@/lib/people/account";
import { emailAddress } from "@/lib/people/manage-people";
import {
  addPasskey,
  beginPasskey,
  confirmedInput,
  newPasskeyInput,
  passkeyNameInput,
  removalInput,
  renamePasskey,
} from "@/lib/people/passkeys";
import { removeLostPasskeys, removePasskey } from "@/lib/policy/change-people";

const anyone = [...roles];

export const renameAction = action({ role: anyone, input: nameInput }, rename);

export const changePasswordAction = action(
  { role: anyone, input: passwordInput },
  async (viewer, input) => changePassword(viewer, await sessionToken(), input),
);

export const endSessionsAction = action(
  { role: anyone, input: z.object({ id: z.uuid().optional() }) },
  async (viewer, { id }) => endOtherSessions(viewer, await sessionToken(), id),
);

export const beginPasskeyAction = action(
  { role: anyone, input: confirmedInput },
  async (viewer, input) => beginPasskey(viewer, await sessionToken(), input),
);

export const addPasskeyAction = action({ role: anyone, input: newPasskeyInput }, addPasskey);

export const renamePasskeyAction = action({ role: anyone, input: passkeyNameInput }, renamePasskey);

export const removePasskeyAction = action({ role: anyone, input: removalInput }, removePasskey);

export const removeLostPasskeysAction = action(
  { role: "admin", input: z.object({ email: emailAddress }) },
  (viewer, { email }) => removeLostPasskeys(viewer, email),
);
