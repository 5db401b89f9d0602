import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import type { Result } from "@/app/_server/action";
import { Button, Key } from "../ui/button";
import { Form, Submit, type Typed } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

interface Props<Value> {
  words: { name: string; confirm: string };
  send: (typed: Typed) => Promise<Result<Value>>;
  onDone: (value: Value) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A form that takes a deliberate act to send: a click, or Ctrl and Enter together. */
export function Confirmation<Value>({
  words,
  send,
  onDone,
  onClose,
  children,
}: Props<Value>): ReactNode {
  const { run, busy, problem } = useAction();
  const form = useRef<HTMLFormElement>(null);
  // The form takes the focus, not its button, so the key that opened it cannot also confirm.
  useEffect(() => form.current?.focus(), []);

  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter") return;
    const chord = event.metaKey || event.ctrlKey;
    const confirmsByItself =
      event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (chord || event.repeat || confirmsByItself) event.preventDefault();
    if (chord && !event.repeat) event.currentTarget.requestSubmit();
  }

  return (
    <Form
      ref={form}
      tabIndex={-1}
      aria-label={words.name}
      onKeyDown={onKeyDown}
      onSend={(typed) => run(() => send(typed), onDone)}
      className="@container flex max-h-[60dvh] shrink-0 flex-col border-t bg-page outline-none"
    >
      <div className="relative min-h-0 overflow-y-auto">
        <div className="mx-auto grid max-w-5xl grid-cols-1 gap-3 px-4 pt-4 pb-1 @xl:px-9">
          {children}
        </div>
      </div>
      <div className="mx-auto grid w-full max-w-5xl grid-cols-1 gap-3 px-4 py-3 @xl:px-9">
        <Problem>{problem}</Problem>
        <div className="flex flex-wrap gap-2">
          {/* The second click of a double click would land here, on a panel not yet read. */}
          <Submit
            busy={busy}
            className="max-md:flex-1"
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {words.confirm} <Key>Ctrl ↵</Key>
          </Submit>
          <Button onClick={onClose}>
            Cancel <Key>Esc</Key>
          </Button>
        </div>
      </div>
    </Form>
  );
}

/** The one sentence that says what confirming does. */
export function Effect({ children }: { children: ReactNode }): ReactNode {
  return <p className="wrap-anywhere @xl:text-lg [&_b]:font-semibold">{children}</p>;
}
