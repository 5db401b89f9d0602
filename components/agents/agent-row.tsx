import clsx from "clsx";
import { Pause } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { setPausedAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import type { PinnedKeys } from "@/lib/rules/pinned-keys";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { useAction } from "../ui/use-action";
import { usePanels } from "../ui/use-panels";
import { Connect } from "./connect";
import { HandOver } from "./hand-over";
import { AddKey, KeyList } from "./keys";
import type { IssuedKey } from "./new-key";

export function AgentRow({
  agent,
  heirs,
  pinned,
  url,
  onKey,
}: {
  agent: AgentSummary;
  heirs: string[];
  pinned: PinnedKeys;
  url: string;
  onKey: (issued: IssuedKey) => void;
}): ReactNode {
  const { name, owner, ownerDisabled, paused, pausedWithAll, may } = agent;
  const router = useRouter();
  const { run, problem } = useAction();
  const { open, close, opener } = usePanels<"connect" | "addKey" | "handOver">();
  const setPaused = (to: boolean): void =>
    run(
      () => setPausedAction({ name, paused: to }),
      () => router.refresh(),
    );
  return (
    <li
      id={`agent-${name}`}
      className={clsx(
        "grid grid-cols-1 gap-2 px-4 py-3 target:bg-accent-wash",
        paused && "shadow-[inset_4px_0_var(--color-warn)]",
      )}
    >
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto min-w-0">
          <h2 className="flex flex-wrap items-center gap-x-2 font-semibold wrap-anywhere">
            {name}{" "}
            {paused && (
              <Tag tone="warn">
                <Pause aria-hidden />
                {pausedWithAll ? "paused with all" : "paused"}
              </Tag>
            )}
          </h2>
          <p className="text-sm wrap-anywhere text-soft">
            Owned by <bdi>{owner}</bdi>{" "}
            {ownerDisabled && <Tag tone="warn">disabled: needs a new owner</Tag>}
          </p>
        </div>
        <div className="flex flex-wrap gap-1.5 md:gap-2">
          {may.pause && pausedWithAll && (
            <Button small title="Resume all will then leave it" onClick={() => setPaused(true)}>
              Keep paused
            </Button>
          )}
          {may.pause && (
            <Button small onClick={() => setPaused(!paused)}>
              {paused ? "Resume" : "Pause"}
            </Button>
          )}
          {may.manageKeys && (
            <Button small {...opener("connect")}>
              Connect
            </Button>
          )}
          {may.manageKeys && (
            <Button small {...opener("addKey")}>
              Add key
            </Button>
          )}
          {may.handOver && (
            <Button small {...opener("handOver")}>
              Hand over
            </Button>
          )}
        </div>
      </div>
      <KeyList {...{ agent, pinned, onKey }} />
      {open === "connect" && <Connect name={name} url={url} />}
      {open === "addKey" && <AddKey {...{ agent, pinned, onKey }} onClose={close} />}
      {open === "handOver" && <HandOver agent={agent} heirs={heirs} onClose={close} />}
      <Problem>{problem}</Problem>
    </li>
  );
}
