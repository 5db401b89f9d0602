import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { WrongAddress } from "@/components/sign-in/wrong-address";
import { runtime } from "@/lib/platform/runtime";

export default function SignedOutLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-104 flex-col justify-center gap-6 px-4 py-10">
      <Logo />
      <WrongAddress url={runtime().config.url} />
      <div className="grid gap-5 rounded-xl border bg-card p-6">{children}</div>
    </main>
  );
}
