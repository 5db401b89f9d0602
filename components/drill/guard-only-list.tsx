import type { ReactNode } from "react";
import type { GuardOnly } from "@/lib/drill/guard-only";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";

export function GuardOnlyList({ types }: { types: GuardOnly[] }): ReactNode {
  return (
    <Section title="Relying on the guard alone">
      <p className="text-sm text-soft">
        {types.length === 0
          ? "None of the action types that you can see."
          : "These action types have neither a connector nor an audience. Their agents hold the destination’s credential, so one that skips the guard is not stopped. Check each by hand, or give it one of the two."}
      </p>
      {types.length > 0 && (
        <ul tabIndex={0} aria-label="Action types" className="divide-y rounded-xl border">
          {types.map(({ type, environments }) => (
            <li
              key={type}
              aria-label={type}
              className="flex items-start justify-between gap-4 px-4 py-2.5"
            >
              <p className="flex min-w-0 flex-wrap items-baseline gap-x-2 wrap-anywhere">
                <b className="font-mono text-sm font-semibold">
                  <Text>{type}</Text>
                </b>
                <span className="text-sm text-soft">
                  <Text>{environments.join(", ")}</Text>
                </span>
              </p>
              <span className="shrink-0">
                <Tag tone="warn">Bypass not tested</Tag>
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
