import Link from "next/link";
import type { ReactNode } from "react";
import type { LooseEnd } from "@/lib/policy/loose-ends";
import { editorUrl } from "../action-types/editor-url";
import { editRouteUrl } from "../routes/route-url";
import { ruleUrl } from "../rules/rule-url";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";

const urls: Record<LooseEnd["kind"], (name: string) => string> = {
  agent: (name) => `/agents#agent-${name}`,
  rule: ruleUrl,
  "action type": editorUrl,
  route: editRouteUrl,
};

/** Those of one kind that lack the same thing share a line. */
export function LooseEnds({ title, ends }: { title: string; ends: LooseEnd[] }): ReactNode {
  const alike = (one: LooseEnd) => (other: LooseEnd) =>
    one.kind === other.kind && one.why === other.why;
  const groups = ends
    .filter((one) => ends.find(alike(one)) === one)
    .map((first) => ({ ...first, all: ends.filter(alike(first)) }));
  return (
    <Notice tone="warn">
      <b>{title}</b>
      <ul aria-label={title} className="mt-1 grid gap-2">
        {groups.map(({ kind, why, all }) => (
          <li key={`${kind} ${why}`} className="flex flex-wrap gap-x-3 gap-y-1">
            <span>
              {all.length > 1 ? `Each of these ${kind}s` : `This ${kind}`} <Text>{why}</Text>:
            </span>
            {all.map(({ name }) => (
              <Link key={name} href={urls[kind](name)} className="font-medium underline">
                <Text>{name}</Text>
              </Link>
            ))}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
