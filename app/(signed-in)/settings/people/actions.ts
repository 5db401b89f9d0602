"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { passwordLink } from "@/lib/people/links";
import { emailAddress } from "@/lib/people/manage-people";
import { passwordsAreOn } from "@/lib/people/password-switch";
import { addPerson, disablePerson, enablePerson, updatePerson } from "@/lib/policy/change-people";
import { forecastAccess } from "@/lib/policy/loose-ends";

const person = z.object({ email: emailAddress });
const access = person.extend({ roles: z.array(z.string()), teams: z.array(z.string()) });

export const inviteAction = action({ role: "admin", input: access }, async (viewer, input) => {
  await addPerson(viewer, input);
  const url = (await passwordsAreOn()) ? await passwordLink(viewer, input.email) : undefined;
  return { email: input.email, url };
});

export const forecastAccessAction = action({ role: "admin", input: access }, forecastAccess);

export const setAccessAction = action({ role: "admin", input: access }, updatePerson);

export const passwordLinkAction = action({ role: "admin", input: person }, (viewer, { email }) =>
  passwordLink(viewer, email),
);

export const disableAction = action({ role: "admin", input: person }, (viewer, { email }) =>
  disablePerson(viewer, email),
);

export const enableAction = action({ role: "admin", input: person }, (viewer, { email }) =>
  enablePerson(viewer, email),
);
