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
