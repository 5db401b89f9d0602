import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { replaceKeyAction, setPausedAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { useAction } from "../ui/use-action";
import type { IssuedKey } from "./new-key";

export function AgentRow({
  agent,
  onKey,
}: {
  agent: AgentSummary;
  onKey: (issued: IssuedKey) => void;
}): ReactNode {
  const { name, owner, paused, keyHint, manageable } = agent;
  const router = useRouter();
  const { run, problem } = useAction();
  const [replacing, setReplacing] = useState(false);
  const replace = (): void =>
    run(
      () => replaceKeyAction({ name }),
      ({ key }) => {
        setReplacing(false);
        onKey({ name, key });
      },
    );
  return (
    <li className="grid grid-cols-1 gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto min-w-0">
          <h2 className="flex items-center gap-2 font-semibold wrap-anywhere">
            {name} {paused && <Tag tone="warn">paused</Tag>}
          </h2>
          <p className="text-sm wrap-anywhere text-soft">
            Owned by <bdi>{owner}</bdi> · key ending in <code>{keyHint}</code>
          </p>
        </div>
        {manageable && (
          <div className="flex gap-2">
            <Button
              small
              onClick={() =>
                run(
                  () => setPausedAction({ name, paused: !paused }),
                  () => router.refresh(),
                )
              }
            >
              {paused ? "Resume" : "Pause"}
            </Button>
            <Button small aria-expanded={replacing} onClick={() => setReplacing(!replacing)}>
              Replace key
            </Button>
          </div>
        )}
      </div>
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
