"use client";

import type { ReactNode } from "react";
import { recordRollbackAction } from "@/app/(signed-in)/insights/ladder/actions";
import type { RungName } from "@/lib/insights/ladder/rung";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { TextArea } from "../ui/field";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";

export function RollbackForm({ rung }: { rung: RungName }): ReactNode {
  const { open, close, opener } = usePanels<"record">();
  return (
    <>
      <Button className="justify-self-start" disabled={!useHydrated()} {...opener("record")}>
        Record a tested rollback
      </Button>
      {open && (
        <ConfirmForm
          confirm="Confirm that it worked"
          send={({ text }) => recordRollbackAction({ ...rung, note: text("note") })}
          onClose={close}
        >
          <TextArea
            name="note"
            label="What you undid, and how"
            hint="It is recorded under your name. Countersign takes your word for it."
            required
            autoFocus
            maxLength={4000}
          />
        </ConfirmForm>
      )}
    </>
  );
}
