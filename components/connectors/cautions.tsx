import Link from "next/link";
import type { ReactNode } from "react";
import type { Bearing } from "@/lib/connectors/bearing";
import { routesUrl } from "../routes/route-url";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { allOf, counted } from "../ui/words";

const mostNamed = 5;

export function Unrouted({
  type,
  unrouted,
}: { type: string } & Pick<Bearing, "unrouted">): ReactNode {
  if (unrouted.length === 0) return null;
  const who = unrouted.length > mostNamed ? counted(unrouted.length, "agent") : allOf(unrouted);
  return (
    <Notice tone="warn">
      <b>No route covers every {type}</b> from <Text>{who}</Text>, so an agent’s owner alone can
      spend this credential.{" "}
      <Link href={routesUrl} prefetch={false} className="link">
        Routes
      </Link>{" "}
      can ask somebody else.
    </Notice>
  );
}

/** What saving or removing does to the proposals that are open now. */
export function Fallout({ doing, waiting, unknown }: { doing: string } & Bearing): ReactNode {
  return (
    <Notice tone={waiting + unknown > 0 ? "warn" : "plain"}>
      {waiting > 0 ? (
        <>
          <b>
            {doing} makes {counted(waiting, "open proposal")} stale.
          </b>{" "}
          An agent must propose again.
        </>
      ) : (
        `${doing} makes no proposal stale: none is waiting.`
      )}
      {unknown > 0 && ` ${counted(unknown, "unknown outcome")} can then no longer be sent again.`}
    </Notice>
  );
}
