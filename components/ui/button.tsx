import clsx from "clsx";
import { Download } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

const looks = {
  plain: "bg-card hover:bg-page",
  primary: "border-ink bg-ink text-card hover:opacity-85",
  good: "border-good bg-good-wash text-good hover:brightness-97",
  bad: "border-bad bg-bad-wash text-bad hover:brightness-97",
  warn: "border-warn bg-warn-wash text-warn hover:brightness-97",
};

export interface Look {
  look?: keyof typeof looks;
  small?: boolean;
}

function styled({ look = "plain", small }: Look, className?: string): string {
  return clsx(
    "inline-flex items-center justify-center gap-1.5 rounded-lg border font-medium whitespace-nowrap [&_svg]:size-4",
    "disabled:cursor-not-allowed disabled:opacity-55 aria-disabled:cursor-not-allowed aria-disabled:opacity-55",
    small ? "min-h-8 px-2.5 text-sm" : "min-h-11 px-3 md:min-h-9.5",
    looks[look],
    className,
  );
}

export function Button({
  look,
  small,
  className,
  ...props
}: Look & ComponentProps<"button">): ReactNode {
  return <button type="button" className={styled({ look, small }, className)} {...props} />;
}

export function ButtonLink({
  look,
  small,
  className,
  ...props
}: Look & ComponentProps<typeof Link>): ReactNode {
  return <Link className={styled({ look, small }, className)} {...props} />;
}

/** A plain link, since Next.js would fetch the file ahead of any click. */
export function DownloadLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <a href={href} className={styled({})}>
      <Download aria-hidden /> {children}
    </a>
  );
}

/** A shortcut, drawn beside a button's name without becoming part of it. */
export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      data-key={children}
      className="hidden font-sans text-xs font-normal after:content-[attr(data-key)] md:inline"
    />
  );
}
