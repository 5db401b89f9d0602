import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import { selectsType } from "@/lib/gate/match";
import type { Route } from "@/lib/gate/route";
import { lapseOf, listOf, noStrikes, type Match, type Rule } from "@/lib/gate/rule";
import { databaseTime, type Transaction } from "@/lib/platform/audit";
import { loadSetting } from "@/lib/rules/plan";
import { whyUnsatisfiable } from "@/lib/rules/route-plan";
import { loadRoutebook } from "@/lib/rules/routebook";
import { loadRules } from "@/lib/rules/rulebook";

const mostNamed = 10;

/** What may surprise the author of a file with these rules, although it is no mistake. */
export async function cautionsOn(tx: Transaction, listed: Rule[]): Promise<string[]> {
  if (listed.length === 0) return [];
  const now = await databaseTime(tx);
  const types = [...(await latestVersions(undefined, tx)).values()].map(definitionOf);
  const names = new Set(listed.map(({ name }) => name));
  const others = (await loadRules(tx))
    .filter((rule) => !names.has(rule.name) && !lapseOf(rule, noStrikes, now))
    .map(({ name }) => name);
  const more = others.length > mostNamed ? ` and ${others.length - mostNamed} more` : "";
  const unknown = listed.flatMap((rule) =>
    unknownNames("rule", rule, types, rule.effect !== "allow"),
  );
  return [
    ...unknown.slice(0, mostNamed),
    ...(others.length > 0
      ? [
          `These rules are not in the file, and stay in force: ${others.slice(0, mostNamed).join(", ")}${more}. To end one, use \`countersign rule disable\`.`,
        ]
      : []),
  ];
}

export async function cautionsOnRoutes(tx: Transaction, listed: Route[]): Promise<string[]> {
  if (listed.length === 0) return [];
  const [{ agents, types }, routebook] = [await loadSetting(tx), await loadRoutebook(tx)];
  return listed.flatMap((route) => {
    const why = whyUnsatisfiable(route, routebook, agents);
    return [
      ...unknownNames("route", route, [...types.values()], true),
      ...(why ? [`Nobody can satisfy the route ${route.name}: ${why}.`] : []),
    ];
  });
}

function unknownNames(
  kind: string,
  match: Match & { name: string },
  types: Definition[],
  wary: boolean,
): string[] {
  return (["type", "tag"] as const).flatMap((key) =>
    listOf(match[key])
      .filter(
        (name) => name !== "*" && !types.some((type) => selectsType({ [key]: name }, type, wary)),
      )
      .map(
        (name) =>
          `The ${kind} ${match.name} is about the ${key} ${name}, which fits no described action type. Check its spelling.`,
      ),
  );
}
