import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import { selectsType } from "@/lib/gate/match";
import { lapseOf, listOf, noStrikes, type Rule } from "@/lib/gate/rule";
import { databaseTime, type Transaction } from "@/lib/platform/audit";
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
    (["type", "tag"] as const).flatMap((key) =>
      listOf(rule[key])
        .filter(
          (name) =>
            name !== "*" &&
            !types.some((type) => selectsType({ [key]: name }, type, rule.effect !== "allow")),
        )
        .map(
          (name) =>
            `The rule ${rule.name} is about the ${key} ${name}, which fits no described action type. Check its spelling.`,
        ),
    ),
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
