import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentViewer, ownUrl, requestedUrl } from "@/app/_server/viewer";
import { DemoAccounts } from "@/components/sign-in/demo-accounts";
import { ProviderButton } from "@/components/sign-in/provider-button";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { anyoneExists } from "@/lib/people/links";
import { passwordsAreOn } from "@/lib/people/password-switch";
import { demoAccounts } from "@/lib/people/sessions";
import { findProvider } from "@/lib/people/sign-on/provider";
import { wordsForRefusal } from "@/lib/people/sign-on/refusals";
import { waysIn } from "@/lib/people/ways-in";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(): Promise<ReactNode> {
  const { searchParams } = await requestedUrl();
  const { pathname, search } = ownUrl(searchParams.get("next"));
  const next = pathname === "/sign-in" ? "/" : pathname + search;
  const viewer = await currentViewer();
  if (viewer && !searchParams.has("again")) redirect(next);
  const [provider, passwordsOn] = await Promise.all([findProvider(), passwordsAreOn()]);
  const byPassword =
    passwordsOn && (!viewer || !provider || (await waysIn([viewer.id]))(viewer.id).hasPassword);
  const refused = searchParams.get("refused");
  const providerButton = provider && (
    <ProviderButton
      label={provider.label}
      next={next}
      refusal={refused ? wordsForRefusal(refused) : undefined}
    />
  );
  const accounts = (await demoAccounts()).filter(({ id }) => !viewer || id === viewer.id);
  if (accounts.length > 0 && passwordsOn) {
    return (
      <>
        <DemoAccounts accounts={accounts} next={next} />
        {providerButton}
      </>
    );
  }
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
      {providerButton}
      {provider && byPassword && <p className="border-t pt-4 text-soft">Or use a password.</p>}
      {byPassword && <SignInForm next={next} email={viewer?.email} second={Boolean(provider)} />}
      {viewer && <ButtonLink href={next}>Go back</ButtonLink>}
    </>
  );
}
