import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

export function BackLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      className="-ml-1 flex min-h-6 items-center justify-self-start text-sm text-soft hover:text-ink"
    >
      <ChevronLeft aria-hidden className="size-4" /> {children}
    </Link>
  );
}
