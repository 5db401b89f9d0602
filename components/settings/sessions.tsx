"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { endSessionsAction } from "@/app/(signed-in)/settings/actions";
import type { SessionSummary } from "@/lib/people/account";
import { Button } from "../ui/button";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Time } from "../ui/time";
import { useAction } from "../ui/use-action";

export function Sessions({ sessions }: { sessions: SessionSummary[] }): ReactNode {
  const router = useRouter();
  const { run, problem } = useAction();
  const end = (id?: string): void =>
    run(
      () => endSessionsAction({ id }),
      () => router.refresh(),
    );
  return (
    <>
      <ul aria-label="Sessions" className="divide-y rounded-xl border">
        {sessions.map(({ id, browser, begunAt, isThisOne }) => (
          <li key={id} className="flex items-center gap-2 px-4 py-2.5">
            <div className="mr-auto">
              <p className="font-medium">{browser}</p>
              <p className="text-sm text-soft">
                Signed in <Time at={begunAt} />
              </p>
            </div>
            {isThisOne ? (
              <Tag tone="good">This session</Tag>
            ) : (
              <Button small onClick={() => end(id)}>
                End session
              </Button>
            )}
          </li>
        ))}
      </ul>
      <Problem>{problem}</Problem>
      {sessions.length > 1 && (
        <Button className="justify-self-start" onClick={() => end()}>
          End all other sessions
        </Button>
      )}
    </>
  );
}
