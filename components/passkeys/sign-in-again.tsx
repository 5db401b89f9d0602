import Link from "next/link";
import type { MouseEventHandler, ReactNode } from "react";

export function SignInAgain({
  next,
  onClick,
}: {
  next: string;
  onClick?: MouseEventHandler;
}): ReactNode {
  return (
    <Link
      href={`/sign-in?again=1&next=${encodeURIComponent(next)}`}
      prefetch={false}
      onClick={onClick}
      className="link"
    >
      sign in again
    </Link>
  );
}
