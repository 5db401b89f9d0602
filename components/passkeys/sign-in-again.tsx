import Link from "next/link";
import type { ReactNode } from "react";

export function SignInAgain({ next }: { next: string }): ReactNode {
  return (
    <Link
      href={`/sign-in?again=1&next=${encodeURIComponent(next)}`}
      prefetch={false}
      className="link"
    >
      sign in again
    </Link>
  );
}
