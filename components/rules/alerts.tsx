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
function Banner({
  about,
  link,
  children,
}: {
  about: string;
  link?: [href: string, name: string];
  children: ReactNode;
}): ReactNode {
  return (
    <aside
      aria-label={`${about} that need attention`}
      className="flex shrink-0 items-center gap-2 border-b bg-warn-wash px-4 py-1.5 text-sm text-warn"
    >
      <TriangleAlert aria-hidden className="size-4 shrink-0" />
      <p className="min-w-0">{children}</p>
      {link && (
        <Link
          href={link[0]}
          prefetch={false}
          className="ml-auto font-semibold whitespace-nowrap link"
        >
          {link[1]}
        </Link>
      )}
    </aside>
  );
}

function whatNobodyCan({ stuck, unsatisfiable }: RouteAlerts): string {
  return [
    ...(stuck > 0 ? [`decide ${counted(stuck, "pending proposal")}`] : []),
    ...(unsatisfiable > 0 ? [`satisfy ${counted(unsatisfiable, "route")}`] : []),
  ].join(", or ");
}

export function RuleAlertsBanner(): ReactNode {
  const { log, restored, failingChannels, routes, count, first } = useRuleAlerts();
  return (
    <>
      {log && (
        <Banner about="Records" link={["/history/proof", "See why"]}>
          {log === "unsound"
            ? "The log failed its last verification."
            : "New events are not being sealed into the log."}
        </Banner>
      )}
      {restored && (
        <Banner about="Agents" link={["/restore", "See what was lost"]}>
          Every agent is paused after a restore from a backup.
        </Banner>
      )}
      {failingChannels && (
        <Banner about="Channels" link={["/settings/notifications", "See why"]}>
          Notifications are not getting through {counted(failingChannels, "channel")}.
        </Banner>
      )}
      {routes && (
        <Banner about="Routes" link={[routesUrl, "See routes"]}>
          Nobody can {whatNobodyCan(routes)}.
        </Banner>
      )}
      {first && (
        <Banner
          about="Rules"
          link={count > 1 ? ["/rules", `See all ${count.toLocaleString("en")}`] : undefined}
        >
          <span className="line-clamp-2 md:line-clamp-1">
            The rule{" "}
            <Link href={ruleUrl(first.name)} prefetch={false} className="font-semibold link">
              <Text>{first.name}</Text>
            </Link>{" "}
            needs you: <Text>{first.why}</Text>.
          </span>
        </Banner>
      )}
    </>
  );
}
