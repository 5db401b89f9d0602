"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { acknowledgeRestoreAction } from "@/app/(signed-in)/restore/actions";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function Acknowledge(): ReactNode {
  const router = useRouter();
  const { run, problem } = useAction();
  const acknowledge = (keepPaused: boolean): void =>
    run(
      () => acknowledgeRestoreAction({ keepPaused }),
      () => router.refresh(),
    );
  return (
    <div className="grid gap-3">
      <div className="flex gap-2 max-sm:flex-col">
        <Button look="primary" onClick={() => acknowledge(false)}>
          Acknowledge and resume agents
        </Button>
        <Button onClick={() => acknowledge(true)}>Acknowledge and keep them paused</Button>
      </div>
      <p className="text-sm text-soft">
        An agent that was paused in the backup stays paused either way.
      </p>
      <Problem>{problem}</Problem>
    </div>
  );
}
