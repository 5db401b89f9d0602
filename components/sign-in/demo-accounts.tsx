"use client";

import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { demoSignInAction } from "@/app/(signed-out)/actions";
import type { Role } from "@/lib/gate/authority";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";

const duties: Record<Role, string> = {
  reviewer: "decides proposals",
  owner: "manages their own agents",
  auditor: "reads the whole history",
  admin: "sees every agent",
};

export function DemoAccounts({
  accounts,
  next,
}: {
  accounts: { email: string; name: string; roles: Role[] }[];
  next: string;
}): ReactNode {
  const { run, problem } = useAction();
  const ready = useHydrated();
  return (
    <>
      <header className="grid gap-1">
        <h1 className="text-xl font-semibold tracking-tight">Choose a demo account</h1>
        <p className="text-soft">
          An agent is waiting for the reviewer. Everything here is thrown away when the demo stops.
        </p>
      </header>
      <ul className="grid gap-2">
        {accounts.map(({ email, name, roles }) => (
          <li key={email}>
            <button
              type="button"
              disabled={!ready}
              onClick={() => run(() => demoSignInAction({ email, next }))}
              className="flex w-full items-center justify-between gap-3 rounded-lg border px-3 py-2.5 text-left hover:bg-page"
            >
              <span>
                <span className="block font-semibold">{name}</span>
                <span className="block text-sm text-soft first-letter:uppercase">
                  {roles.map((role) => duties[role]).join(", ")}
                </span>
              </span>
              <ArrowRight aria-hidden className="size-4 shrink-0 text-soft" />
            </button>
          </li>
        ))}
      </ul>
      <Problem>{problem}</Problem>
    </>
  );
}
