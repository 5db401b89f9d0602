"use server";

import { AuthError } from "next-auth";
import { redirect } from "next/navigation";
import { z } from "zod";
import { followLink, welcomeInput } from "@/lib/people/links";
import { longestPassword } from "@/lib/people/passwords";
import { endSession, requireSamePerson } from "@/lib/people/sessions";
import { openAction } from "../_server/action";
import { signIn, signOut } from "../_server/auth";
import { beginSignOn } from "../_server/sign-on";
import { currentViewer, ownUrl, sessionToken } from "../_server/viewer";

async function enter(provider: string, credentials: object, next?: string): Promise<never> {
  const replaced = await sessionToken();
  await signIn(provider, { ...credentials, redirect: false }).catch((error: unknown) => {
    throw (error instanceof AuthError && error.cause?.err) || error;
  });
  await endSession(replaced);
  const { pathname, search } = ownUrl(next);
  redirect(pathname + search);
}

const signInInput = z.object({
  email: z.string().regex(/^\P{Cc}{1,254}$/u, "Give an email address"),
  next: z.string().optional(),
});

export const signInAction = openAction(
  signInInput.extend({ password: z.string().max(longestPassword) }),
  async ({ next, ...credentials }) => {
    requireSamePerson(await currentViewer(), credentials.email);
    return enter("password", credentials, next);
  },
);

export const demoSignInAction = openAction(signInInput, async ({ next, email }) => {
  requireSamePerson(await currentViewer(), email);
  return enter("demo", { email }, next);
});

export const signOnAction = openAction(signInInput.pick({ next: true }), ({ next }) =>
  beginSignOn(next),
);

export const welcomeAction = openAction(welcomeInput, async (input) =>
  enter("password", { email: await followLink(input), password: input.password }),
);

export const signOutAction = openAction(z.void(), async () => {
  await endSession(await sessionToken());
  await signOut({ redirect: false });
  redirect("/sign-in");
});
