"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Options } from "../ui/options";
import { useHydrated } from "../ui/use-hydrated";
import { ladderUrl } from "./ladder-url";

export function AgentFilter({ agents, agent }: { agents: string[]; agent?: string }): ReactNode {
  const router = useRouter();
  return (
    <Options<string>
      label="Agent"
      className="sm:max-w-64"
      none="All agents"
      words={Object.fromEntries(agents.map((name) => [name, name]))}
      value={agent}
      disabled={!useHydrated()}
      onPick={(picked) => router.push(ladderUrl(picked))}
    />
  );
}
