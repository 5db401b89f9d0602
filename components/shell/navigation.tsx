"use client";

import clsx from "clsx";
import { Bot, ChartColumn, History, Inbox, LogOut, Scale, Settings, Shapes } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { signOutAction } from "@/app/(signed-out)/actions";
import { useInbox } from "../inbox/inbox-context";
import { useRuleAlerts } from "../rules/alerts";
import { Tag } from "../ui/tag";
import { useAction } from "../ui/use-action";
import { Logo } from "./logo";

const places = [
  { href: "/inbox", name: "Inbox", icon: Inbox },
  { href: "/history", name: "History", icon: History },
  { href: "/rules", name: "Rules", icon: Scale },
  { href: "/actions", name: "Actions", icon: Shapes },
  { href: "/agents", name: "Agents", icon: Bot },
  { href: "/insights", name: "Insights", icon: ChartColumn, iconOnPhone: true },
  { href: "/settings", name: "Settings", icon: Settings, iconOnPhone: true },
];

const item =
  "relative flex min-h-9 items-center gap-1 rounded-lg px-1.25 text-sm whitespace-nowrap md:min-h-8.5 md:gap-2 md:px-2.5 md:text-base [&>svg]:size-4 [&>svg]:shrink-0";

export function Navigation({
  name,
  hasInbox,
  demo,
}: {
  name: string;
  hasInbox: boolean;
  demo: boolean;
}): ReactNode {
  const path = usePathname().replace("/proposals", hasInbox ? "/inbox" : "/history");
  const { waiting } = useInbox().inbox.counts;
  const { count: ailing } = useRuleAlerts();
  const { run, problem } = useAction();
  return (
    <nav
      aria-label="Main"
      className="flex shrink-0 overflow-x-auto border-b px-1.5 py-1.5 md:w-48 md:flex-col md:gap-0.5 md:border-0 md:px-2.5 md:py-4"
    >
      <a href="#content" className="sr-only focus:not-sr-only">
        Skip to the content
      </a>
      <div className="hidden px-2.5 pb-4 md:block">
        <Logo />
      </div>
      {places.slice(hasInbox ? 0 : 1).map(({ href, name, icon: Icon, iconOnPhone }) => {
        const here = path.startsWith(href);
        return (
          <Link
            key={href}
            href={href}
            aria-current={here ? "page" : undefined}
            className={clsx(
              item,
              "max-md:grow max-md:justify-center",
              here ? "bg-card font-semibold ring ring-line" : "text-soft hover:text-ink",
            )}
          >
            <Icon aria-hidden className={clsx(!iconOnPhone && "max-md:hidden")} />
            <span className={clsx(iconOnPhone && "max-md:sr-only")}>{name}</span>
            {href === "/inbox" && waiting > 0 && (
              <span className="tabular-nums md:ml-auto">{waiting.toLocaleString("en")}</span>
            )}
            {href === "/rules" && ailing > 0 && (
              <span className="flex tabular-nums md:ml-auto">
                <Tag tone="warn">
                  {ailing.toLocaleString("en")}
                  <span className="sr-only"> to attend to</span>
                </Tag>
              </span>
            )}
          </Link>
        );
      })}
      <div className="ml-auto grid gap-1 md:mt-auto md:ml-0">
        <div className="hidden justify-items-start gap-1 px-2.5 md:grid">
          {demo && <Tag tone="accent">Demo data</Tag>}
          <bdi className="font-medium wrap-anywhere">{name}</bdi>
        </div>
        <button
          type="button"
          onClick={() => run(() => signOutAction())}
          className={clsx(item, "text-soft hover:text-ink")}
        >
          <LogOut aria-hidden />
          <span className="max-md:sr-only">Sign out</span>
        </button>
        {problem && (
          <p role="alert" className="px-2.5 text-sm text-bad">
            Still signed in. Try again.
          </p>
        )}
      </div>
    </nav>
  );
}
