"use client";

import { useState, type ComponentType, type ReactNode } from "react";
import { Button, Key, type Look } from "../ui/button";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { useHydrated } from "../ui/use-hydrated";
import { useShortcuts } from "../ui/use-shortcuts";
import { ApprovePanel } from "./approve-panel";
import { LiftBlockPanel, ReconcilePanel, RevokePanel } from "./later-panels";
import type { PanelProps } from "./panel";
import { RejectPanel } from "./reject-panel";
import type { Subject } from "./subject";

interface Control extends Look {
  name: string;
  key?: string;
  panel: ComponentType<PanelProps>;
  offered: (subject: Subject) => boolean;
}

const deciding = ({ stage, may }: Subject): boolean => stage === "pending" && may.decide;

const controls: Control[] = [
  { name: "Approve", key: "a", look: "good", panel: ApprovePanel, offered: deciding },
  { name: "Reject", key: "r", look: "bad", panel: RejectPanel, offered: deciding },
  {
    name: "Reconcile",
    look: "primary",
    panel: ReconcilePanel,
    offered: ({ stage, may }) => stage === "unknown" && may.reconcile,
  },
  {
    name: "Revoke",
    key: "v",
    panel: RevokePanel,
    offered: ({ stage, may }) => !["pending", "over"].includes(stage) && may.revoke,
  },
  {
    name: "Lift block",
    panel: LiftBlockPanel,
    offered: ({ blockUntil, may }) => Boolean(blockUntil) && may.revoke,
  },
];

export function DecisionBar({ subject }: { subject: Subject }): ReactNode {
  // A panel keeps the digest that it opened on, so it can never confirm anything else.
  const [opened, setOpened] = useState<{ control: Control; digest: string }>();
  const [lastUsed, setLastUsed] = useState<string>();
  const offered = controls.filter((control) => control.offered(subject));
  const ready = useHydrated();
  const open = (control: Control): void => setOpened({ control, digest: subject.digest });
  useShortcuts(
    opened
      ? {}
      : Object.fromEntries(offered.map((control) => [control.key ?? "", () => open(control)])),
  );

  if (opened) {
    const { control, digest } = opened;
    const close = (): void => {
      setOpened(undefined);
      setLastUsed(control.name);
    };
    return <control.panel subject={{ ...subject, digest }} onClose={close} />;
  }
  const remark = remarkOn(subject);
  if (offered.length === 0 && !remark) return null;
  return (
    <div role="group" aria-label="Decisions" className="border-t">
      <div className="mx-auto flex max-w-5xl flex-wrap items-center gap-2 px-4 py-3 md:px-9">
        {offered.map((control) => (
          <Button
            key={control.name}
            look={control.look}
            disabled={!ready}
            autoFocus={control.name === lastUsed}
            aria-keyshortcuts={control.key}
            className="min-w-31 max-md:flex-1"
            onClick={() => open(control)}
          >
            {control.name} {control.key && <Key>{control.key.toUpperCase()}</Key>}
          </Button>
        ))}
        {remark && <p className="text-sm text-soft">{remark}</p>}
      </div>
    </div>
  );
}

function remarkOn({ stage, may, owner, agent, blockUntil }: Subject): ReactNode {
  if (stage === "pending" && !may.decide) {
    return (
      <>
        You can read this, but not decide it. That takes the reviewer role, and being or belonging
        to <Text>{owner}</Text>.
      </>
    );
  }
  return (
    blockUntil && (
      <>
        Until <Time at={blockUntil} />, {agent} is denied if it asks for this again.
      </>
    )
  );
}
