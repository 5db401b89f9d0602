import Link from "next/link";
import { useRouter } from "next/navigation";
import { useEffect, useRef, type ReactNode } from "react";
import type { Result } from "@/app/_server/action";
import { textOf } from "@/lib/gate/sentence";
import { useInbox } from "../inbox/inbox-context";
import { useToast } from "../shell/toasts";
import type { Typed } from "../ui/form";
import { Text } from "../ui/text";
import { Confirmation } from "./confirmation";
import type { Subject } from "./subject";
import type { Words } from "./words";

export interface PanelProps {
  subject: Subject;
  onClose: () => void;
}

interface Props extends PanelProps {
  words: Words;
  send: (typed: Typed) => Promise<Result<unknown>>;
  /** Afterwards, wait for this proposal's revision instead of going on to the next. */
  follows?: boolean;
  /** The next is then the next spot check, if those are what the inbox lists. */
  isSpotCheck?: true;
  /** What was decided, where that is not the packet's own sentence. */
  sentence?: string;
  children: ReactNode;
}

/** Opens in place of the buttons, with the packet still in view. Afterwards, the next is there. */
export function Panel({
  subject,
  words,
  send,
  follows,
  isSpotCheck,
  sentence,
  onClose,
  children,
}: Props): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { inbox, hrefOf, reload, follow } = useInbox();

  // Someone who opens another page while the decision is on its way has chosen where to go.
  const wentElsewhere = useRef(false);
  useEffect(() => {
    const notice = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.closest("a")) wentElsewhere.current = true;
    };
    document.addEventListener("click", notice);
    return () => document.removeEventListener("click", notice);
  }, []);

  function confirm(typed: Typed): ReturnType<typeof send> {
    wentElsewhere.current = false;
    return send(typed);
  }

  function moveOn(status: unknown): void {
    const done =
      status === "pending" && words.recorded
        ? `${words.recorded}, nothing granted yet`
        : words.done;
    const said = sentence ?? textOf(subject.sheet.sentence);
    toast(
      <>
        {done}:{" "}
        <Link href={hrefOf(subject.id)} prefetch={false} className="link">
          <Text>{said}</Text>
        </Link>
      </>,
    );
    const place = inbox.rows.findIndex(({ id }) => id === subject.id);
    const goesOn = isSpotCheck ? inbox.view === "spot-checks" : subject.stage === "pending";
    const others = inbox.rows.filter(
      ({ id, status }) => id !== subject.id && (isSpotCheck ?? status === "pending"),
    );
    const next = goesOn && !follows && (others[Math.max(place, 0)] ?? others[0]);
    if (follows) follow(subject.id);
    if (next && !wentElsewhere.current) router.push(hrefOf(next.id));
    else router.refresh();
    onClose();
    reload();
  }

  return (
    <Confirmation {...{ words, onClose }} send={confirm} onDone={moveOn}>
      {children}
    </Confirmation>
  );
}
