import Link from "next/link";
import type { ReactNode } from "react";
import { mostInChain, type ChainLink } from "@/lib/packet/chain";
import { StatusTag } from "../packet/status";
import { Absent } from "../packet/value";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";

export function Chain({ chain, current }: { chain: ChainLink[]; current: string }): ReactNode {
  return (
    <>
      <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1">
        {chain.map(({ id, createdAt, shown }) => (
          <li key={id} className="col-span-2 grid grid-cols-subgrid items-baseline">
            <span className="text-sm text-soft">
              <Time at={createdAt.toISOString()} />
            </span>
            {shown ? (
              <p>
                {id === current ? (
                  <>
                    <Text>{shown.sentence}</Text> <Tag>this one</Tag>
                  </>
                ) : (
                  <Link href={`/history/${id}`} prefetch={false} className="link">
                    <Text>{shown.sentence}</Text>
                  </Link>
                )}{" "}
                <StatusTag status={shown.status} mode={shown.mode} />
              </p>
            ) : (
              <Absent>one that is not yours to see</Absent>
            )}
          </li>
        ))}
      </ol>
      {chain.length === mostInChain && (
        <p className="text-soft">Those are the nearest {mostInChain}. Open one to follow it on.</p>
      )}
    </>
  );
}
