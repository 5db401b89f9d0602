import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requestedUrl } from "@/app/_server/viewer";
import { WelcomeForm } from "@/components/sign-in/welcome-form";
import { ButtonLink } from "@/components/ui/button";
import { inspectLink } from "@/lib/people/links";

export const metadata: Metadata = { title: "Welcome" };

export default async function WelcomePage(): Promise<ReactNode> {
  const token = (await requestedUrl()).searchParams.get("token") ?? "";
  const link = await inspectLink(token);
  const [title, text] = !link
    ? [
        "This link no longer works",
        "It has been used, or is over a day old. Sign in, or ask whoever runs Countersign for a new one.",
      ]
    : link.email
      ? ["Set your password", "This link works once."]
      : ["Create the first account", "It will be a reviewer, an owner, an auditor and an admin."];
  return (
    <>
      <header className="grid gap-1">
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-soft">{text}</p>
      </header>
      {link ? (
        <WelcomeForm token={token} {...link} />
      ) : (
        <ButtonLink href="/sign-in">Sign in</ButtonLink>
      )}
    </>
  );
}
