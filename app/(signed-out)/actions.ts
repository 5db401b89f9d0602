"use server";

import { AuthError } from "next-auth";
import { redirect } from "next/navigation";
import { z } from "zod";
import { followLink, welcomeInput } from "@/lib/people/links";
import { longestPassword } from "@/lib/people/passwords";
import { endSession } from "@/lib/people/sessions";
import { openAction } from "../_server/action";
import { auth, signIn, signOut } from "../_server/auth";
import { ownUrl } from "../_server/viewer";

async function enter(provider: string, credentials: object, next?: string): Promise<never> {
  await signIn(provider, { ...credentials, redirect: false }).catch((error: unknown) => {
    throw (error instanceof AuthError && error.cause?.err) || error;
  });
  const { pathname, search } = ownUrl(next);
  redirect(pathname + search);
}

const signInInput = z.object({
  email: z.string().regex(/^\P{Cc}{1,254}$/u, "Give an email address"),
  next: z.string().optional(),
});

export const signInAction = openAction(
  signInInput.extend({ password: z.string().max(longestPassword) }),
  ({ next, ...credentials }) => enter("password", credentials, next),
);

export const demoSignInAction = openAction(signInInput, ({ next, email }) =>
  enter("demo", { email }, next),
);

export const welcomeAction = openAction(welcomeInput, async (input) =>
  enter("password", { email: await followLink(input), password: input.password }),
);

export const signOutAction = openAction(z.void(), async () => {
  const token = (await auth())?.token;
  if (token) await endSession(token);
  await signOut({ redirect: false });
  redirect("/sign-in");
});
