import Link from "next/link";
import type { ReactNode } from "react";
import type { Condition } from "@/lib/gate/condition-words";
import type { OpenedRule } from "@/lib/policy/open-rule";
import { Choice, Choices } from "../../ui/field";
import { useFolded } from "../../ui/folded";
import type { Editing } from "../../ui/mistakes";
import { Notice } from "../../ui/notice";
import { Text } from "../../ui/text";

/** Where a pinned draft came from, and a tick for each way to widen it. */
export function Loosenings({
  proposalId,
  loosenings,
  value: when,
  onChange,
  children,
}: Editing<Condition[]> & NonNullable<OpenedRule["pinned"]> & { children: ReactNode }): ReactNode {
  const [shown, more] = useFolded(loosenings, "field", 8);
  return (
    <Notice tone="accent">
      <p>
        This began as the next 10 like{" "}
        <Link href={`/proposals/${proposalId}`} prefetch={false} className="link">
          this proposal
        </Link>
        , for an hour. Nothing is allowed until you save it.
      </p>
      <div className="mt-2 text-ink">
        <Choices legend="Loosen it">
          {shown.map(({ words, conditions }, index) => {
            const rest = when.filter((one) => conditions.every(({ field }) => field !== one.field));
            return (
              <Choice
                key={index}
                checked={rest.length === when.length}
                onChange={({ target }) =>
                  onChange(target.checked ? rest : [...conditions, ...when])
                }
              >
                <Text>{words}</Text>
              </Choice>
            );
          })}
          {more}
          {children}
        </Choices>
      </div>
    </Notice>
  );
}
