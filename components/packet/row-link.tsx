import Link from "next/link";
import type { ReactNode } from "react";
import type { Row } from "@/lib/proposals/rows";
import { Text } from "../ui/text";
import { StatusTag } from "./status";

export function RowLink({ row }: { row: Row }): ReactNode {
  return (
    <>
      <Link href={`/proposals/${row.id}`} prefetch={false} className="link">
        <Text>{row.sentence}</Text>
      </Link>{" "}
      <StatusTag {...row} />
    </>
  );
}
