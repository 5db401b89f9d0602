"use client";

import { Printer } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { verifyLogAction } from "@/app/(signed-in)/history/proof/actions";
import { Button } from "../ui/button";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function VerifyNow(): ReactNode {
  const [router, { busy, problem, run }] = [useRouter(), useAction()];
  const verify = (): void =>
    run(
      () => verifyLogAction({}),
      () => router.refresh(),
    );
  return (
    <Form onSend={verify} className="grid justify-items-start gap-2">
      <Submit busy={busy} look="plain">
        {busy ? "Verifying…" : "Verify now"}
      </Submit>
      <Problem>{problem}</Problem>
    </Form>
  );
}

export function Print(): ReactNode {
  return (
    <Button onClick={() => print()}>
      <Printer aria-hidden /> Print
    </Button>
  );
}
