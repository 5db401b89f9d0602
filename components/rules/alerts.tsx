"use client";

import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { createContext, use, type ReactNode } from "react";
import useSWR from "swr";
import type { Alerts } from "@/lib/notifications/alerts";
import type { RouteAlerts } from "@/lib/rules/route-alerts";
import { routesUrl } from "../routes/route-url";
import { Text } from "../ui/text";
import { counted } from "../ui/words";
import { ruleUrl } from "./rule-url";

const Context = createContext<Alerts>({ count: 0 });

export const useRuleAlerts = (): Alerts => use(Context);

async function load(): Promise<Alerts> {
  return (await (await fetch("/rules/alerts")).json()) as Alerts;
}

/**
 * The shell is not drawn again from page to page, so this asks again each minute and on the way to
 * and from the rules. `drawing` names the server's answer, which replaces all that came before it.
 */
export function RuleAlertsProvider({
  initial,
  drawing,
  children,
}: {
  initial: Alerts;
  drawing: string;
  children: ReactNode;
}): ReactNode {
  const { data = initial } = useSWR([drawing, usePathname().startsWith("/rules")], load, {
    revalidateOnMount: false,
    refreshInterval: 60_000,
    dedupingInterval: 0,
  });
  return <Context value={data}>{children}</Context>;
}

/** One line, so that it takes little from the page below. */
function Banner({ about, children }: { about: string; children: ReactNode }): ReactNode {
  return (
    <aside
      aria-label={`${about} that need attention`}
      className="flex shrink-0 items-center gap-2 border-b bg-warn-wash px-4 py-1.5 text-sm text-warn"
    >
      <TriangleAlert aria-hidden className="size-4 shrink-0" />
      {children}
    </aside>
  );
}

export function RuleAlertsBanner(): ReactNode {
  const { routes, failingChannels, restored, ...rules } = useRuleAlerts();
  return (
    <>
      {restored && <RestoredLine />}
      {failingChannels && <ChannelsLine count={failingChannels} />}
      {routes && <RoutesLine {...routes} />}
      <RulesLine {...rules} />
    </>
  );
}

function RestoredLine(): ReactNode {
  return (
    <Banner about="Agents">
      <p className="min-w-0">Every agent is paused after a restore from a backup.</p>
      <Link
        href="/restore"
        prefetch={false}
        className="ml-auto font-semibold whitespace-nowrap link"
      >
        See what was lost
      </Link>
    </Banner>
  );
}

function ChannelsLine({ count }: { count: number }): ReactNode {
  return (
    <Banner about="Channels">
      <p className="min-w-0">Notifications are not getting through {counted(count, "channel")}.</p>
      <Link
        href="/settings/notifications"
        prefetch={false}
        className="ml-auto font-semibold whitespace-nowrap link"
      >
        See why
      </Link>
    </Banner>
  );
}

function RoutesLine({ stuck, unsatisfiable }: RouteAlerts): ReactNode {
  const troubles = [
    ...(stuck > 0 ? [`decide ${counted(stuck, "pending proposal")}`] : []),
    ...(unsatisfiable > 0 ? [`satisfy ${counted(unsatisfiable, "route")}`] : []),
  ];
  return (
    <Banner about="Routes">
      <p className="min-w-0">Nobody can {troubles.join(", or ")}.</p>
      <Link
        href={routesUrl}
        prefetch={false}
        className="ml-auto font-semibold whitespace-nowrap link"
      >
        See routes
      </Link>
    </Banner>
  );
}

function RulesLine({ count, first }: Alerts): ReactNode {
  if (!first) return null;
  return (
    <Banner about="Rules">
      <p className="line-clamp-2 min-w-0 md:line-clamp-1">
        The rule{" "}
        <Link href={ruleUrl(first.name)} prefetch={false} className="font-semibold link">
          <Text>{first.name}</Text>
        </Link>{" "}
        needs you: {first.why}.
      </p>
      {count > 1 && (
        <Link
          href="/rules"
          prefetch={false}
          className="ml-auto font-semibold whitespace-nowrap link"
        >
          See all {count.toLocaleString("en")}
        </Link>
      )}
    </Banner>
  );
}
