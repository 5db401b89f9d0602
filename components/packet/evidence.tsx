"use client";

import { Lock } from "lucide-react";
import { useState, type ReactNode } from "react";
import { revealEvidenceAction } from "@/app/(signed-in)/(review)/actions";
import type { ShownEvidence } from "@/lib/packet/claims";
import { Button } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Exact } from "../ui/exact";
import { LongText } from "../ui/folded";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";
import { ExternalLink } from "./external-link";

function Fingerprint({ of: { fingerprint } }: { of: ShownEvidence }): ReactNode {
  return (
    fingerprint && (
      <p className="text-sm text-soft">
        Hash <Exact>{fingerprint}</Exact>
      </p>
    )
  );
}

export function EvidenceItem({
  id,
  index,
  evidence,
  mayOpen,
}: {
  id: string;
  index: number;
  evidence: ShownEvidence;
  mayOpen: boolean;
}): ReactNode {
  const [opened, setOpened] = useState(evidence.restricted ? undefined : evidence);
  const { run, problem } = useAction();
  const title = <Text>{evidence.title}</Text>;
  if (opened) {
    return (
      <Disclosure
        open={
          evidence.restricted ??
          (index < 3 && (opened.text?.length ?? 0) < 400 && Boolean(opened.text ?? opened.url))
        }
        summary={title}
      >
        {opened.text && (
          <p>
            <LongText>{opened.text}</LongText>
          </p>
        )}
        {opened.url && (
          <p>
            <ExternalLink href={opened.url} />
          </p>
        )}
        {!opened.text && !opened.url && <p className="text-soft">The agent gave only a title.</p>}
        <Fingerprint of={opened} />
      </Disclosure>
    );
  }
  return (
    <div className="grid gap-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="flex min-w-0 gap-1">
          <Lock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-soft" />
          {title}
        </span>
        <Tag>restricted</Tag>
        {mayOpen ? (
          <Button
            small
            onClick={() => run(() => revealEvidenceAction({ id, evidence: index }), setOpened)}
          >
            Open, on the record
          </Button>
        ) : (
          <span className="text-sm text-soft">Only its reviewers can open it.</span>
        )}
      </div>
      <Fingerprint of={evidence} />
      <Problem>{problem}</Problem>
    </div>
  );
}
