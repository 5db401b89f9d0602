import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentViewer, ownUrl, requestedUrl } from "@/app/_server/viewer";
import { DemoAccounts } from "@/components/sign-in/demo-accounts";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { Notice } from "@/components/ui/notice";
import { anyoneExists } from "@/lib/people/links";
import { demoAccounts } from "@/lib/people/sessions";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(): Promise<ReactNode> {
  const { pathname, search } = ownUrl((await requestedUrl()).searchParams.get("next"));
  const next = pathname === "/sign-in" ? "/" : pathname + search;
  if (await currentViewer()) redirect(next);
  const accounts = await demoAccounts();
  if (accounts.length > 0) return <DemoAccounts accounts={accounts} next={next} />;
  return (
    <>
      <h1 className="text-xl font-semibold tracking-tight">Sign in</h1>
      {!(await anyoneExists()) && (
        <Notice tone="accent">
          There are no accounts yet. To create the first, open the link that Countersign printed
          when it started.
        </Notice>
      )}
      <SignInForm next={next} />
    </>
  );
}
