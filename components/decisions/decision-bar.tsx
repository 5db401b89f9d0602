"use client";

import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { Button, Key } from "../ui/button";
import { Time } from "../ui/time";
import { useHydrated } from "../ui/use-hydrated";
import { useShortcuts } from "../ui/use-shortcuts";
import { counted } from "../ui/words";
import { controls, type Control } from "./controls";
import { useReadingClock } from "./reading";
import type { Subject } from "./subject";

export function DecisionBar({ subject }: { subject: Subject }): ReactNode {
  // A panel keeps the offer that it opened on, so it can never confirm anything else.
  const [opened, setOpened] = useState<{ control: Control } & Pick<Subject, "digest" | "sheet">>();
  const [lastUsed, setLastUsed] = useState<string>();
  const [tried, setTried] = useState<Control>();
  const offered = controls.filter((control) => control.offered(subject));
  const ready = useHydrated();
  useReadingClock(subject);

  function open(control: Control): void {
    const isBarred = control.whyNot?.(subject) !== undefined;
    setTried(isBarred ? control : undefined);
    if (!isBarred) setOpened({ control, digest: subject.digest, sheet: subject.sheet });
  }
  useShortcuts(
    opened
      ? {}
      : Object.fromEntries(offered.map((control) => [control.key ?? "", () => open(control)])),
  );

  if (opened) {
    const { control, ...offer } = opened;
    const close = (): void => {
      setOpened(undefined);
      setLastUsed(control.name);
    };
    return <control.panel subject={{ ...subject, ...offer }} onClose={close} />;
  }
  const whyNot = tried && offered.includes(tried) && tried.whyNot?.(subject);
  const remark = remarkOn(subject);
  if (offered.length === 0 && !remark) return null;
  return (
    <div role="group" aria-label="Decisions" className="@container border-t">
      <div className="mx-auto flex max-w-5xl flex-wrap items-center gap-1.5 px-4 py-3 md:px-9">
        {whyNot && (
          <p role="status" className="w-full pb-1 text-sm text-soft">
            <b className="font-semibold">{tried.name} is not available.</b> {whyNot}
          </p>
        )}
        {offered.map((control) => {
          const { name, look, key } = control;
          const why = control.whyNot?.(subject);
          return (
            <Button
              key={name}
              look={look}
              disabled={!ready}
              aria-disabled={why ? true : undefined}
              title={why ?? (key && `Shortcut: ${key.toUpperCase()}`)}
              aria-keyshortcuts={key}
              autoFocus={name === lastUsed}
              className={clsx(
                look
                  ? "min-w-29 @max-3xl:grow @max-3xl:basis-2/5"
                  : "@max-3xl:grow @max-lg:min-h-9! @max-lg:basis-1/4 @max-lg:text-sm",
                look === "bad" && "@3xl:mr-auto",
              )}
              onClick={() => open(control)}
            >
              {name} {key && look && <Key>{key.toUpperCase()}</Key>}
            </Button>
          );
        })}
        {remark && <p className="text-sm text-soft">{remark}</p>}
      </div>
    </div>
  );
}

function remarkOn({ stage, deciders, agent, blockUntil }: Subject): ReactNode {
  const { hasApproved, lacking, whyNot } = deciders;
  if (stage === "pending" && whyNot) return `You can read this, but not decide it. ${whyNot}`;
  if (stage === "pending" && hasApproved && lacking.afterApproval > 0) {
    return `You have approved this. It waits for ${counted(lacking.afterApproval, "other person", "other people")}.`;
  }
  return (
    blockUntil && (
      <>
        Until <Time at={blockUntil} />, the {agent} agent is denied if it asks for this again.
      </>
    )
  );
}
