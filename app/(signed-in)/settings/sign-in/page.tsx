import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer, sessionToken } from "@/app/_server/viewer";
import { ProviderForm } from "@/components/sign-in/provider-form";
import { PasswordSwitch, RemoveProvider } from "@/components/sign-in/switches";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { cameThroughProvider, passwordsAreOn } from "@/lib/people/password-switch";
import { findProvider, redirectUrl } from "@/lib/people/sign-on/provider";

export const metadata: Metadata = { title: "Sign-in" };

export default async function SignInSettingsPage(): Promise<ReactNode> {
  if (!(await requireViewer()).roles.includes("admin")) {
    return (
      <Empty icon={Lock} title="Sign-in is managed by admins">
        <p>Ask an admin if you need single sign-on set up or changed.</p>
      </Empty>
    );
  }
  const [provider, on, proven] = await Promise.all([
    findProvider(),
    passwordsAreOn(),
    cameThroughProvider(await sessionToken()),
  ]);
  return (
    <Page
      title="Sign-in"
      lead="Let people sign in through any OpenID Connect provider. Every change is recorded."
    >
      <div className="grid max-w-2xl grid-cols-1 gap-6">
        <ProviderForm key={String(!provider)} provider={provider} redirectUrl={redirectUrl()} />
        {provider && <PasswordSwitch on={on} proven={proven} />}
        {provider && on && <RemoveProvider />}
      </div>
    </Page>
  );
}
