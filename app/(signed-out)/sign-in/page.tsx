import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentViewer, ownUrl, requestedUrl } from "@/app/_server/viewer";
import { DemoAccounts } from "@/components/sign-in/demo-accounts";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { anyoneExists } from "@/lib/people/links";
import { demoAccounts } from "@/lib/people/sessions";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(): Promise<ReactNode> {
  const { searchParams } = await requestedUrl();
  const { pathname, search } = ownUrl(searchParams.get("next"));
  const next = pathname === "/sign-in" ? "/" : pathname + search;
  const viewer = await currentViewer();
  if (viewer && !searchParams.has("again")) redirect(next);
  const accounts = (await demoAccounts()).filter(({ id }) => !viewer || id === viewer.id);
  if (accounts.length > 0) return <DemoAccounts accounts={accounts} next={next} />;
  return (
    <>
      <header className="grid gap-1">
        <h1 className="text-xl font-semibold tracking-tight">
          {viewer ? "Sign in again" : "Sign in"}
        </h1>
        {viewer && (
          <p className="wrap-anywhere text-soft">
            What you are about to do needs a fresh sign-in, to show that you are {viewer.email}.
          </p>
        )}
      </header>
      {!(await anyoneExists()) && (
        <Notice tone="accent">
          There are no accounts yet. To create the first, open the link that Countersign printed
          when it started.
        </Notice>
      )}
      <SignInForm next={next} email={viewer?.email} />
      {viewer && <ButtonLink href={next}>Go back</ButtonLink>}
    </>
  );
}
