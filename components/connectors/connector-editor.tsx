"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { useMemo, useState, type ReactNode } from "react";
import {
  adviseOnConnectorAction,
  saveConnectorAction,
} from "@/app/(signed-in)/settings/connectors/actions";
import type { LocatedMistake } from "@/lib/action-types/read-document";
import type { ConnectorAdvice, OpenedConnector } from "@/lib/connectors/editing";
import { agentsIn, withAgents } from "@/lib/connectors/source-agents";
import { useKeptDraft } from "../action-types/use-kept-draft";
import { useAdvice } from "../rules/editor/use-advice";
import { useToast } from "../shell/toasts";
import { Button, ButtonLink } from "../ui/button";
import { Choice, Choices, Input } from "../ui/field";
import { Notice, Problem } from "../ui/notice";
import { Page } from "../ui/page";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { counted } from "../ui/words";
import { Fallout, Unrouted } from "./cautions";
import { connectorsUrl } from "./connector-url";
import { SourceInput } from "./source-input";

interface Props {
  opened: OpenedConnector;
  advice: ConnectorAdvice;
}

/** Starts afresh in the browser, which alone knows of unsaved work. */
export function ConnectorEditor(props: Props): ReactNode {
  const isLive = useHydrated();
  return <Workbench key={String(isLive)} {...props} isLive={isLive} />;
}

function Workbench({ opened, advice: first, isLive }: Props & { isLive: boolean }): ReactNode {
  const { basedOn, sample } = opened;
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  const [kept, keep] = useKeptDraft<string>(isLive ? opened.keptAs : undefined);
  // Unlike the text, it is never put in the browser's storage.
  const [credential, setCredential] = useState("");
  const [refusals, setRefusals] = useState<LocatedMistake[]>();
  const source = kept?.draft ?? opened.source;
  const work = useMemo(() => ({ draft: source, basedOn: 0 }), [source]);
  const { mistakes, bearing } = useAdvice(adviseOnConnectorAction, work, first);
  const picked = agentsIn(source);

  function change(draft: string): void {
    keep({ ...work, draft });
    setRefusals(undefined);
  }

  function save(): void {
    run(
      () => saveConnectorAction({ source, credential, basedOn, sample }),
      (saved) => {
        setRefusals("mistakes" in saved ? saved.mistakes : undefined);
        if ("mistakes" in saved) return;
        toast(saved.id === basedOn ? "Nothing has changed." : "Saved the connector. Now try it.");
        keep(undefined);
        router.push(connectorsUrl);
        router.refresh();
      },
    );
  }

  return (
    <Page
      title={opened.title}
      lead="Once it is saved, Countersign runs this action itself, and no agent can redeem a grant for it."
    >
      <fieldset
        disabled={!isLive}
        className="grid min-w-0 grid-cols-1 items-start gap-x-9 gap-y-5 lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]"
      >
        <SourceInput
          value={source}
          // Having picked nobody yet is no mistake until the draft is sent.
          mistakes={refusals ?? mistakes.filter(({ path }) => path.join() !== "agents")}
          onChange={change}
        />
        <div className="top-6 grid grid-cols-1 gap-4 lg:sticky">
          <AgentPicker
            known={opened.agents}
            picked={picked}
            onChange={(agents) => change(withAgents(source, agents))}
          />
          <Input
            label="Credential"
            type="password"
            autoComplete="new-password"
            hint={opened.credentialHint}
            value={credential}
            onChange={({ target }) => setCredential(target.value)}
          />
          {bearing && (
            <div className="grid grid-cols-1 gap-2">
              {!bearing.described && bearing.type === opened.describes && (
                <Notice tone="accent">Saving also describes the action type {bearing.type}.</Notice>
              )}
              <Unrouted {...bearing} />
              <Fallout doing="Saving a change" {...bearing} />
            </div>
          )}
          <Problem>
            {problem ??
              (refusals?.[0] &&
                (picked.length === 0 && refusals[0].path[0] === "agents"
                  ? "Choose the agents that may use it."
                  : `${counted(refusals.length, "thing")} to fix first. Line ${refusals[0].line}: ${refusals[0].message}`))}
          </Problem>
          <div className="flex gap-2">
            <Button
              look="primary"
              className="min-w-20"
              aria-disabled={busy || undefined}
              onClick={save}
            >
              Save
            </Button>
            <ButtonLink href={connectorsUrl} prefetch={false} onClick={() => keep(undefined)}>
              {kept ? "Discard changes" : "Cancel"}
            </ButtonLink>
          </div>
        </div>
      </fieldset>
    </Page>
  );
}

function AgentPicker({
  known,
  picked,
  onChange,
}: {
  known: string[];
  picked: string[];
  onChange: (agents: string[]) => void;
}): ReactNode {
  return (
    <Choices legend="Agents that may use it" className="grid max-h-56 gap-0.5 overflow-y-auto">
      {[...new Set([...known, "*", ...picked])].map((name) => (
        <Choice
          key={name}
          checked={picked.includes(name)}
          onChange={({ target }) =>
            onChange(target.checked ? [...picked, name] : picked.filter((one) => one !== name))
          }
        >
          {name === "*" ? "Every agent, and any that is added later" : name}
        </Choice>
      ))}
      {known.length === 0 && (
        <p className="text-sm text-soft">
          There are none yet.{" "}
          <Link href="/agents" prefetch={false} className="link">
            Register an agent
          </Link>
          , and this text will wait for you.
        </p>
      )}
    </Choices>
  );
}
