"use client";

import { Bot } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { addAgentAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import type { PinnedKeys } from "@/lib/rules/pinned-keys";
import { Empty } from "../ui/empty";
import { Input, Select } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { AgentRow } from "./agent-row";
import { NewKey, type IssuedKey } from "./new-key";
import { PauseAll } from "./pause-all";

/** `owners` are those in whose name the viewer may register an agent, and `heirs` those who can take one over. */
export function Agents({
  agents,
  owners,
  heirs,
  pinned,
  url,
}: {
  agents: AgentSummary[];
  owners: string[];
  heirs: string[];
  pinned: PinnedKeys;
  url: string;
}): ReactNode {
  const router = useRouter();
  const { run, busy, problem } = useAction();
  const [issued, setIssued] = useState<IssuedKey>();
  const show = (key: IssuedKey): void => {
    setIssued(key);
    router.refresh();
  };
  return (
    <>
      {issued && (
        <NewKey key={issued.key} issued={issued} url={url} onDone={() => setIssued(undefined)} />
      )}
      {agents.length > 0 && <PauseAll agents={agents} />}
      {!issued && owners.length > 0 && (
        <Form
          className="grid grid-cols-1 gap-3 rounded-xl border p-4"
          onSend={({ text }) => {
            const input = { name: text("name").trim(), owner: text("owner") };
            run(
              () => addAgentAction(input),
              (added) => show({ name: input.name, scope: "both", ...added }),
            );
          }}
        >
          <div className="grid items-end gap-3 sm:grid-cols-[1fr_1fr_auto]">
            <Input label="Name" name="name" placeholder="support" autoComplete="off" required />
            <Select label="Owner" name="owner">
              {owners.map((owner) => (
                <option key={owner} value={owner}>
                  {owner}
                </option>
              ))}
            </Select>
            <Submit busy={busy}>Register agent</Submit>
          </div>
          <Problem>{problem}</Problem>
        </Form>
      )}
      {agents.length > 0 ? (
        <ul aria-label="Agents" className="divide-y overflow-hidden rounded-xl border">
          {agents.map((agent) => (
            <AgentRow key={agent.name} {...{ agent, heirs, pinned, url }} onKey={show} />
          ))}
        </ul>
      ) : (
        <Empty icon={Bot} title="No agents yet">
          <p>
            {owners.length > 0
              ? "Register one above. You get its key, and a snippet that sends a first proposal."
              : "Registering one needs the owner role. An admin can give it to you."}
          </p>
        </Empty>
      )}
    </>
  );
}
