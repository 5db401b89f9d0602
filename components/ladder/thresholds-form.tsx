"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { setThresholdsAction } from "@/app/(signed-in)/insights/ladder/actions";
import type { RungName } from "@/lib/insights/ladder/rung";
import { useToast } from "../shell/toasts";
import { Input } from "../ui/field";
import { Form, Submit, type Typed } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import type { ThresholdField } from "./threshold-fields";

export function ThresholdsForm({
  rung,
  fields,
}: {
  rung: RungName;
  fields: ThresholdField[];
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  function send({ text }: Typed): void {
    const filled = fields.filter(({ name }) => text(name) !== "");
    const thresholds = Object.fromEntries(filled.map(({ name }) => [name, Number(text(name))]));
    run(
      () => setThresholdsAction({ ...rung, thresholds }),
      () => {
        toast("Saved the thresholds.");
        router.refresh();
      },
    );
  }
  return (
    <Form aria-label="Thresholds" className="grid grid-cols-1 gap-3" onSend={send}>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {fields.map(({ name, label, value, usual, limits }) => (
          <Input
            key={name}
            type="number"
            defaultValue={value}
            placeholder={usual?.toString()}
            hint={usual === undefined ? "In the agent’s own unit" : `${usual} by default`}
            {...{ name, label, ...limits }}
          />
        ))}
      </div>
      <Problem>{problem}</Problem>
      <Submit busy={busy} look="plain" className="justify-self-start">
        Save thresholds
      </Submit>
    </Form>
  );
}
