"use client";

import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useInbox } from "./inbox-context";

/** For screens too narrow to keep the list beside the packet. */
export function BackToInbox(): ReactNode {
  return (
    <Link
      href={useInbox().hrefOf()}
      aria-label="Back to the list"
      className="-ml-1.5 grid size-7 place-items-center rounded-md lg:hidden"
    >
      <ChevronLeft aria-hidden className="size-5" />
    </Link>
  );
}
