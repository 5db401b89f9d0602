import type { ReactNode } from "react";
import type { KeyScope } from "@/lib/agents/keys";
import { Button, ButtonLink } from "../ui/button";
import { Notice } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { Connect } from "./connect";

export interface IssuedKey {
  name: string;
  key: string;
  scope: KeyScope;
  warning?: string;
}

/** It may have been asked for far down a long list. */
const reveal = (section: HTMLElement | null): void => section?.scrollIntoView({ block: "nearest" });

export function NewKey({
  issued,
  url,
  onDone,
}: {
  issued: IssuedKey;
  url: string;
  onDone: () => void;
}): ReactNode {
  return (
    <section
      ref={reveal}
      aria-label="New key"
      className="grid grid-cols-1 gap-3 rounded-xl border p-4"
    >
      <Notice tone="good" role="status">
        <b>{issued.name} has a new key.</b> Copy it now: only its hash is stored, so it cannot be
        shown again.
      </Notice>
      {issued.warning && <Notice tone="warn">{issued.warning}</Notice>}
      <Snippet label="Key">{issued.key}</Snippet>
      {issued.scope === "both" && <Connect name={issued.name} url={url} agentKey={issued.key} />}
      <div className="flex flex-wrap gap-2">
        <ButtonLink look="primary" href="/inbox">
          Go to the inbox
        </ButtonLink>
        <Button onClick={onDone}>Hide the key</Button>
      </div>
    </section>
  );
}
