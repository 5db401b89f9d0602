import { definitionOf } from "@/lib/action-types/versions";
import { describeRoute } from "@/lib/gate/route-words";
import { describePins, describeRule } from "@/lib/gate/rule-words";
import { discreet } from "@/lib/gate/secrets";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { catalogueFor } from "@/lib/rules/catalogue";
import { connectorOf } from "@/lib/rules/connectors";
import { storedRoute } from "@/lib/rules/routebook";
import { ruleDefinitionOf } from "@/lib/rules/rulebook";
import type { ListedEvent } from "./change-words";

type Numbered = (key: string, version: number) => object | undefined;

/** Stored versions, fit to show: what a secret is compared with is left out, as on their own pages. */
export interface Versions extends Record<"actionType" | "rule" | "route", Numbered> {
  connector: (id: string | null) => object | undefined;
}

const andBefore = (version: number): { in: number[] } => ({ in: [version - 1, version] });
const stateOf = ({ enabled }: { enabled?: boolean }): string =>
  enabled === false ? "disabled" : "enabled";

/** The versions that these events made, and those that they replaced. */
export async function versionsFor(
  viewer: Viewer,
  events: ListedEvent[],
): Promise<Versions & { owners: (string | null)[] }> {
  const { db } = runtime();
  const [{ typeOf }, types, rules, routes, connectors] = await Promise.all([
    catalogueFor(viewer),
    db.actionType.findMany({
      where: {
        OR: events.flatMap(({ type, data }) =>
          type === "action_type.saved" ? { type: data.type, version: andBefore(data.version) } : [],
        ),
      },
    }),
    db.ruleVersion.findMany({
      where: {
        OR: events.flatMap(({ type, data }) =>
          type === "rule.saved" ? { ruleId: data.ruleId, version: andBefore(data.version) } : [],
        ),
      },
    }),
    db.routeVersion.findMany({
      where: {
        OR: events.flatMap(({ type, data }) =>
          type === "route.saved" ? { name: data.name, version: andBefore(data.version) } : [],
        ),
      },
    }),
    db.connectorVersion.findMany({
      where: {
        id: {
          in: events.flatMap(({ type, data }) =>
            type === "connector.saved" || type === "connector.removed"
              ? [data.before ?? [], data.after ?? []].flat()
              : [],
          ),
        },
      },
      select: { id: true, definition: true },
    }),
  ]);
  return {
    owners: [...types, ...rules].map(({ ownerId }) => ownerId),
    actionType(name, version) {
      const row = types.find((one) => one.type === name && one.version === version);
      if (!row) return undefined;
      const definition = definitionOf(row);
      const { type, requires, ...rest } = definition;
      const today = typeOf({ type });
      return {
        ...{ owner: row.ownerId ?? "the admins", ...rest },
        requires: requires?.map((one) => discreet(today, discreet(definition, one))),
      };
    },
    rule(id, version) {
      const row = rules.find((one) => one.ruleId === id && one.version === version);
      if (!row) return undefined;
      const rule = ruleDefinitionOf(row);
      const { reason, expires, reviewEvery, stopAfter } = rule;
      return {
        ...{ rule: describeRule(rule, typeOf(rule)), state: stateOf(rule) },
        ...{ owner: row.ownerId ?? "the admins", reason, expires, reviewEvery, stopAfter },
        pinnedTo: describePins(rule),
        vouchedForByAnAdmin: rule.effect === "allow" ? row.vouched : undefined,
      };
    },
    route(name, version) {
      const row = routes.find((one) => one.name === name && one.version === version);
      const route = row && storedRoute(row);
      return route && { route: describeRoute(route, typeOf(route)), state: stateOf(route) };
    },
    connector(wanted) {
      const row = connectors.find((one) => one.id === wanted);
      if (!row) return undefined;
      const { id, type, environment, ...rest } = connectorOf(row);
      return rest;
    },
  };
}
