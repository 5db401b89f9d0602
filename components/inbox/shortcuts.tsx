import { Keyboard } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useRef, type ReactNode } from "react";
import { decisionWords, spotCheckWords } from "../decisions/words";
import { Button } from "../ui/button";
import { useShortcuts } from "../ui/use-shortcuts";
import { useInbox } from "./inbox-context";

const keys = [
  ["J", "Next proposal"],
  ["K", "Previous proposal"],
  ["/", "Search"],
  ...Object.values(decisionWords).map(({ key, name }) => [key.toUpperCase(), `Open ${name}`]),
  ...Object.values(spotCheckWords).map(({ key, name }) => [key.toUpperCase(), `Open “${name}”`]),
  ["Ctrl or ⌘ + Enter", "Confirm the open panel"],
  ["Esc", "Close it"],
  ["?", "This list"],
];

/** Moving about by keyboard, and the list of all the keys. `ids` are the rows in their order. */
export function Shortcuts({ ids }: { ids: string[] }): ReactNode {
  const router = useRouter();
  const { openId, hrefOf } = useInbox();
  const help = useRef<HTMLDialogElement>(null);

  // Keys can come faster than packets, so each step goes on from the last one asked for.
  const heading = useRef<string>(undefined);
  useEffect(() => {
    heading.current = undefined;
  }, [openId]);

  function move(by: number): void {
    const place = ids.indexOf(heading.current ?? openId ?? "");
    const id = ids[place < 0 ? 0 : place + by];
    // Leaving would discard what has been typed into an open panel.
    if (!id || document.querySelector("main form")) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    heading.current = id === openId ? undefined : id;
    router.push(hrefOf(id));
  }
  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    "/": () => document.getElementById("inbox-search")?.focus(),
    "?": () => help.current?.showModal(),
  });

  return (
    <>
      <Button
        small
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        className="max-md:hidden"
        onClick={() => help.current?.showModal()}
      >
        <Keyboard aria-hidden className="text-soft" />
      </Button>
      <dialog
        ref={help}
        aria-labelledby="shortcuts-title"
        className="m-auto w-96 max-w-[92vw] rounded-xl border bg-card p-5 text-ink shadow-xl backdrop:bg-shade"
      >
        <h2 id="shortcuts-title" className="text-lg font-semibold">
          Keyboard shortcuts
        </h2>
        <p className="text-soft">A key opens a panel. No single key decides.</p>
        <dl className="my-4 grid gap-1.5">
          {keys.map(([key, does]) => (
            <div key={key} className="flex items-center justify-between">
              <dt>{does}</dt>
              <dd>
                <kbd className="block min-w-6 rounded-md border bg-page px-1.5 text-center font-sans text-sm">
                  {key}
                </kbd>
              </dd>
            </div>
          ))}
        </dl>
        <Button onClick={() => help.current?.close()}>Close</Button>
      </dialog>
    </>
  );
}
