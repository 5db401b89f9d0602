import clsx from "clsx";
import { Pause } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { replaceKeyAction, setPausedAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { useAction } from "../ui/use-action";
import { Connect } from "./connect";
import type { IssuedKey } from "./new-key";

export function AgentRow({
  agent,
  url,
  onKey,
}: {
  agent: AgentSummary;
  url: string;
  onKey: (issued: IssuedKey) => void;
}): ReactNode {
  const { name, owner, paused, pausedWithAll, keyHint, may } = agent;
  const router = useRouter();
  const { run, problem } = useAction();
  const [replacing, setReplacing] = useState(false);
  const [connecting, setConnecting] = useState(false);
  const setPaused = (to: boolean): void =>
    run(
      () => setPausedAction({ name, paused: to }),
      () => router.refresh(),
    );
  const replace = (): void =>
    run(
      () => replaceKeyAction({ name }),
      ({ key }) => {
        setReplacing(false);
        onKey({ name, key });
      },
    );
  return (
    <li
      className={clsx(
        "grid grid-cols-1 gap-2 px-4 py-3",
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
            Owned by <bdi>{owner}</bdi> · key ending in <code>{keyHint}</code>
          </p>
        </div>
        <div className="flex flex-wrap gap-2">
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
          {may.replaceKey && (
            <Button small aria-expanded={connecting} onClick={() => setConnecting(!connecting)}>
              Connect
            </Button>
          )}
          {may.replaceKey && (
            <Button small aria-expanded={replacing} onClick={() => setReplacing(!replacing)}>
              Replace key
            </Button>
          )}
        </div>
      </div>
      {connecting && <Connect name={name} url={url} />}
      {replacing && (
        <div className="flex flex-wrap items-center gap-2 rounded-lg bg-page p-3">
          <p className="mr-auto">The present key will stop working at once.</p>
          <Button small look="primary" onClick={replace}>
            Confirm new key
          </Button>
          <Button small onClick={() => setReplacing(false)}>
            Cancel
          </Button>
        </div>
      )}
      <Problem>{problem}</Problem>
    </li>
  );
}
