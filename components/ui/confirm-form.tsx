import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { Result } from "@/app/_server/action";
import { Button, type Look } from "./button";
import { Form, Submit, type Typed } from "./form";
import { Problem } from "./notice";
import { useAction } from "./use-action";

/** Says what a change will do, and makes it once confirmed. A refusal keeps it open. */
export function ConfirmForm<Value>({
  confirm,
  look,
  send,
  onDone,
  onClose,
  children,
}: {
  confirm: string;
  look?: Look["look"];
  send: (typed: Typed) => Promise<Result<Value>>;
  onDone?: (value: Value) => void;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  const { run, busy, problem } = useAction();
  function done(value: Value): void {
    onClose();
    onDone?.(value);
    router.refresh();
  }
  return (
    <Form
      aria-label={confirm}
      className="grid grid-cols-1 gap-3 rounded-lg bg-page p-3"
      onSend={(typed) => run(() => send(typed), done)}
    >
      {children}
      <Problem>{problem}</Problem>
      <div className="flex flex-wrap gap-2">
        <Submit small busy={busy} look={look}>
          {confirm}
        </Submit>
        <Button small onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
