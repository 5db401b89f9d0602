"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { sessionToken } from "@/app/_server/viewer";
import { switchPasswordsOff, switchPasswordsOn } from "@/lib/people/password-switch";
import { providerInput, removeProvider, saveProvider } from "@/lib/people/sign-on/provider";

export const saveProviderAction = action({ role: "admin", input: providerInput }, saveProvider);

export const removeProviderAction = action({ role: "admin", input: z.void() }, removeProvider);

export const switchPasswordsAction = action(
  { role: "admin", input: z.object({ on: z.boolean() }) },
  async (viewer, { on }) =>
    on ? switchPasswordsOn(viewer) : switchPasswordsOff(viewer, await sessionToken()),
);
