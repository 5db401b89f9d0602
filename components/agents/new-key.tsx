import type { ReactNode } from "react";
import { Button, ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { curlSnippet, sdkSnippet } from "./snippets";

export interface IssuedKey {
  name: string;
  key: string;
  warning?: string;
}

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
    <section aria-label="New key" className="grid grid-cols-1 gap-3 rounded-xl border p-4">
      <Notice tone="good" role="status">
        <b>{issued.name} has a new key.</b> Copy it now: only its hash is stored, so it cannot be
        shown again.
      </Notice>
      {issued.warning && <Notice tone="warn">{issued.warning}</Notice>}
      <Snippet label="Key">{issued.key}</Snippet>
      <Snippet label="Paste this into a terminal to send a first proposal">
        {sdkSnippet(url, issued.key)}
      </Snippet>
      <Disclosure summary="Or propose with curl">
        <Snippet label="With curl">{curlSnippet(url, issued.key)}</Snippet>
      </Disclosure>
      <div className="flex flex-wrap gap-2">
        <ButtonLink look="primary" href="/inbox">
          Go to the inbox
        </ButtonLink>
        <Button onClick={onDone}>Hide the key</Button>
      </div>
    </section>
  );
}
