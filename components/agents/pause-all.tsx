import clsx from "clsx";
import { CirclePause, Pause, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { setAllPausedAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { counted } from "../ui/words";

function headline(paused: number, all: number): string {
  if (paused === 0) return `${counted(all, "agent is", "agents are")} active`;
  if (paused === all) return "Every agent here is paused";
  return `${paused} of ${all} agents ${paused === 1 ? "is" : "are"} paused`;
}

/** It asks for no confirmation: whoever needs it is in a hurry, and it can be undone. */
export function PauseAll({ agents }: { agents: AgentSummary[] }): ReactNode {
  const router = useRouter();
  const { run, problem } = useAction();
  const set = (paused: boolean): void =>
    run(
      () => setAllPausedAction({ paused }),
      () => router.refresh(),
    );
  const paused = agents.filter((agent) => agent.paused).length;
  const own = agents.filter(({ may }) => may.pause);
  const resumable = own.filter((agent) => agent.pausedWithAll).length;
  const kept = own.filter((agent) => agent.paused).length - resumable;
  return (
    <section
      aria-label="All agents"
      className={clsx(
        "grid gap-3 rounded-xl border p-4",
        paused > 0 && "border-warn bg-warn-wash text-warn",
      )}
    >
      <div className="flex flex-wrap items-center gap-3">
        <div role="status" className="min-w-0 flex-1 basis-64">
          <p className="flex items-center gap-2 text-lg font-semibold">
            {paused > 0 && <CirclePause aria-hidden className="size-5 shrink-0" />}
            {headline(paused, agents.length)}
          </p>
          <p className={clsx("text-sm", paused === 0 && "text-soft")}>
            A paused agent can neither propose nor use a grant. What is already executing goes on.
            {own.length > 0 && own.length < agents.length && " These buttons reach only your own."}
            {resumable > 0 &&
              kept > 0 &&
              ` Resume all leaves ${counted(kept, "agent that was", "agents that were")} paused by name.`}
          </p>
        </div>
        {/* Both stay in place, so the second click of a double click cannot undo the first. */}
        {own.length > 0 && (
          <div className="flex gap-2 text-ink *:flex-1 max-sm:w-full">
            <Button look="bad" disabled={own.every((one) => one.paused)} onClick={() => set(true)}>
              <Pause aria-hidden /> Pause all
            </Button>
            <Button disabled={resumable === 0} onClick={() => set(false)}>
              <Play aria-hidden /> Resume all
            </Button>
          </div>
        )}
      </div>
      <Problem>{problem}</Problem>
    </section>
  );
}
