import { Plus, Split } from "lucide-react";
import type { ReactNode } from "react";
import type { RouteSummary } from "@/lib/policy/list-routes";
import { Versions } from "../rules/versions";
import { ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Empty } from "../ui/empty";
import { LongText } from "../ui/folded";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { counted } from "../ui/words";
import { Flaw } from "./flaw";
import { RouteControls } from "./route-controls";
import { newRouteUrl } from "./route-url";

export function RouteList({
  routes,
  editable,
}: {
  routes: RouteSummary[];
  editable: boolean;
}): ReactNode {
  const next = editable ? (
    <ButtonLink look="primary" href={newRouteUrl} prefetch={false}>
      <Plus aria-hidden /> New route
    </ButtonLink>
  ) : (
    <p className="text-sm text-soft">Only an admin can change routes.</p>
  );
  if (routes.length === 0) {
    return (
      <Empty icon={Split} title="No routes yet">
        <p>
          Each agent’s owner decides for now. A route can send large refunds to finance, or ask two
          people before a release.
        </p>
        {next}
      </Empty>
    );
  }
  return (
    <section className="grid grid-cols-1 gap-2">
      <div className="flex items-end justify-between gap-3">
        <h2 className="text-sm font-semibold text-soft">{counted(routes.length, "route")}</h2>
        {next}
      </div>
      <ul className="divide-y rounded-xl border">
        {routes.map((route) => (
          <RouteRow key={route.name} {...route} editable={editable} />
        ))}
      </ul>
    </section>
  );
}

function RouteRow({ editable, ...route }: RouteSummary & { editable: boolean }): ReactNode {
  const { name, version, enabled, sentence, flaw, versions } = route;
  return (
    <li aria-label={name} className="grid grid-cols-1 gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="min-w-0 font-semibold">
          <Text>{name}</Text>
        </h3>
        <span className="mr-auto flex gap-2">
          <Tag>version {version}</Tag>
          {!enabled && <Tag tone="warn">disabled</Tag>}
        </span>
        {editable && <RouteControls {...{ name, enabled }} />}
      </div>
      <LongText first={400}>{sentence}</LongText>
      <Flaw>{flaw}</Flaw>
      <Disclosure summary={<span className="text-sm text-soft">History</span>}>
        <Versions versions={versions} />
      </Disclosure>
    </li>
  );
}
