import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { rejectManyAction } from "@/app/(signed-in)/(review)/actions";
import type { Row } from "@/lib/proposals/rows";
import { Confirmation, Effect } from "../decisions/confirmation";
import { Reasons, typedReasons } from "../decisions/reasons";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { TimeLeft } from "../ui/time";
import { counted } from "../ui/words";
import { useInbox } from "./inbox-context";

const mostAtOnce = 1000;

/** One agent's many proposals, folded so that they bury nobody else's. */
export function Flood({
  agent,
  count,
  rows,
  drawn,
  draw,
}: {
  agent: string;
  count: number;
  rows: Row[];
  /** As `rows`, with those that have left but are held in place. */
  drawn: Row[];
  draw: (row: Row) => ReactNode;
}): ReactNode {
  const { openId, reload } = useInbox();
  const toast = useToast();
  const [unfolded, setUnfolded] = useState<boolean>();
  // The rows as they were when the panel opened. Later arrivals are neither shown nor rejected.
  const [chosen, setChosen] = useState<Row[]>();
  const open = Boolean(chosen) || (unfolded ?? rows.some(({ id }) => id === openId));
  const deadline = rows[0]?.deadline;

  function done({ rejected, passedOver }: { rejected: number; passedOver: number }): void {
    const rest =
      passedOver > 0
        ? ` ${counted(passedOver, "other had", "others had")} already ended or changed.`
        : "";
    toast(`Rejected ${counted(rejected, "proposal")}.${rest}`);
    setChosen(undefined);
    reload();
  }

  return (
    <li aria-label={`Proposals from ${agent}`}>
      <div className="flex items-center gap-2 border-b bg-page pr-4">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setUnfolded(!open)}
          className="flex min-w-0 flex-1 items-center gap-1.5 py-3 pl-3 text-left -outline-offset-2"
        >
          <ChevronRight
            aria-hidden
            className={`size-4 shrink-0 text-soft ${open ? "rotate-90" : ""}`}
          />
          <span className="grid">
            <span className="font-medium wrap-anywhere">
              {counted(count, "proposal")} from {agent}
            </span>
            {deadline && (
              <span className="text-sm text-soft">
                Soonest: <TimeLeft until={deadline} />
              </span>
            )}
          </span>
        </button>
        {!chosen && rows.length > 0 && (
          <Button small onClick={() => setChosen(rows.slice(0, mostAtOnce))}>
            Reject {Math.min(rows.length, mostAtOnce).toLocaleString("en")}…
          </Button>
        )}
      </div>
      {chosen && (
        <Confirmation
          words={{
            name: "Reject several",
            confirm: `Confirm ${counted(chosen.length, "rejection")}`,
          }}
          send={(typed) =>
            rejectManyAction({
              proposals: chosen.map(({ id, digest }) => ({ id, digest })),
              ...typedReasons(typed),
            })
          }
          onDone={done}
          onClose={() => setChosen(undefined)}
        >
          <Effect>
            Reject exactly the <b>{counted(chosen.length, "proposal")}</b> listed below, and none
            that arrives meanwhile. Each exact request is blocked for 24 hours.
          </Effect>
          <Reasons />
        </Confirmation>
      )}
      {open && <ul className="ml-4 border-l">{(chosen ?? drawn).map(draw)}</ul>}
    </li>
  );
}
