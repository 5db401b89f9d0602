import Link from "next/link";
import { useRouter } from "next/navigation";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import type { Result } from "@/app/_server/action";
import { useInbox } from "../inbox/inbox-context";
import { useToast } from "../shell/toasts";
import { Button, Key } from "../ui/button";
import { Form, Submit, type Typed } from "../ui/form";
import { Problem } from "../ui/notice";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";
import type { Subject } from "./subject";

export interface PanelProps {
  subject: Subject;
  onClose: () => void;
}

interface Props extends PanelProps {
  words: { name: string; confirm: string; done: string };
  send: (typed: Typed) => Promise<Result<unknown>>;
  children: ReactNode;
}

/** Opens in place of the buttons, states one effect, and has one way to confirm it. */
export function Panel({ subject, words, send, onClose, children }: Props): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { inbox, hrefOf, reload } = useInbox();
  const { run, busy, problem } = useAction();
  const form = useRef<HTMLFormElement>(null);
  // The panel takes the focus, not its button, so the key that opened it cannot also confirm.
  useEffect(() => form.current?.focus(), []);

  function moveOn(): void {
    toast(
      <>
        {words.done}:{" "}
        <Link href={hrefOf(subject.id)} className="link">
          <Text>{subject.sentence}</Text>
        </Link>
      </>,
    );
    const place = inbox.rows.findIndex(({ id }) => id === subject.id);
    const others = inbox.rows.filter(({ id, status }) => id !== subject.id && status === "pending");
    const next = subject.stage === "pending" && (others[Math.max(place, 0)] ?? others[0]);
    if (next) router.push(hrefOf(next.id));
    else router.refresh();
    onClose();
    reload();
  }

  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter") return;
    const chord = event.metaKey || event.ctrlKey;
    if (chord || event.repeat || event.target instanceof HTMLInputElement) event.preventDefault();
    if (chord && !event.repeat) event.currentTarget.requestSubmit();
  }

  return (
    <Form
      ref={form}
      tabIndex={-1}
      aria-label={words.name}
      onKeyDown={onKeyDown}
      onSend={(typed) => run(() => send(typed), moveOn)}
      className="flex max-h-[62dvh] flex-col border-t bg-page outline-none"
    >
      <div className="relative min-h-0 overflow-y-auto">
        <div className="mx-auto grid max-w-5xl grid-cols-1 gap-3 px-4 pt-4 pb-1 md:px-9">
          {children}
        </div>
      </div>
      <div className="mx-auto grid w-full max-w-5xl grid-cols-1 gap-3 px-4 py-3 md:px-9">
        <Problem>{problem}</Problem>
        <div className="flex gap-2">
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
  return <p className="wrap-anywhere md:text-lg [&_b]:font-semibold">{children}</p>;
}
