import Link from "next/link";
import type { ReactNode } from "react";
import type { LooseEnd } from "@/lib/policy/loose-ends";
import { editorUrl } from "../action-types/editor-url";
import { ruleUrl } from "../rules/rule-url";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";

const urls: Record<LooseEnd["kind"], (name: string) => string> = {
  agent: (name) => `/agents#agent-${name}`,
  rule: ruleUrl,
  "action type": editorUrl,
  route: () => "/settings/routes",
};

export function LooseEnds({ title, ends }: { title: string; ends: LooseEnd[] }): ReactNode {
  return (
    <Notice tone="warn">
      <b>{title}</b>
      <ul aria-label={title} className="mt-1 grid gap-1">
        {ends.map(({ kind, name, why }) => (
          <li key={`${kind} ${name}`}>
            The {kind}{" "}
            <Link href={urls[kind](name)} className="font-medium underline">
              <Text>{name}</Text>
            </Link>{" "}
            <Text>{why}</Text>.
          </li>
        ))}
      </ul>
    </Notice>
  );
}
