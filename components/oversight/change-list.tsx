import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import type { Change } from "@/lib/oversight/list-changes";
import { Disclosure } from "../ui/disclosure";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { counted } from "../ui/words";

const mostUnfolded = 6;

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  return (
    <ol aria-label="Changes" className="divide-y rounded-xl border">
      {changes.map((change) => (
        <li
          key={change.id}
          className="grid grid-cols-1 gap-x-4 px-4 py-2.5 md:grid-cols-[9.5rem_minmax(0,1fr)]"
        >
          <span className="text-sm text-soft md:pt-px">
            <Time at={change.at} />
          </span>
          <div className="grid grid-cols-1 gap-1">
            <p>
              <b className="font-semibold">
                <Text>{change.who}</Text>
              </b>{" "}
              <Text>{change.did}</Text>.{" "}
              {change.proposalId && (
                <Link href={`/history/${change.proposalId}`} prefetch={false} className="link">
                  See its record
                </Link>
              )}
            </p>
            {change.altered.length > mostUnfolded ? (
              <Disclosure
                summary={
                  <span className="text-sm text-soft">
                    {counted(change.altered.length + change.more, "part")}
                  </span>
                }
              >
                <Alterations {...change} />
              </Disclosure>
            ) : (
              change.altered.length > 0 && <Alterations {...change} />
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}

function Alterations({ altered, sides, more }: Change): ReactNode {
  return (
    <>
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-sm">
        {altered.map(({ part, before = "not set", after = "not set" }, index) => (
          <Fragment key={index}>
            <dt className="min-w-16 text-soft">
              <Text>{part}</Text>
            </dt>
            <dd className="flex flex-wrap content-start gap-x-1 gap-y-0.5">
              {sides.length === 2 ? (
                <>
                  <span>
                    <del className="rounded bg-bad-wash px-0.5 text-bad no-underline">
                      <Text>{before}</Text>
                    </del>
                  </span>
                  <span>
                    {" → "}
                    <ins className="rounded bg-good-wash px-0.5 text-good no-underline">
                      <Text>{after}</Text>
                    </ins>
                  </span>
                </>
              ) : (
                <Text>{sides[0] === "before" ? before : after}</Text>
              )}
            </dd>
          </Fragment>
        ))}
      </dl>
      {more > 0 && <p className="text-sm text-soft">And {counted(more, "more part")}.</p>}
    </>
  );
}
