import type { Standing } from "@/lib/gate/authority";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";
import { readerTerms } from "./readers";

/** Agents name their own types and environments, so there can be any number. */
const mostOfKind = 500;

const kinds = ["agent", "person", "type", "environment", "rule"] as const;
export type Choices = Record<(typeof kinds)[number], { value: string; name: string }[]>;

const [offered, reading] = [new RegExp(`^(${kinds.join("|")}):`), /^(agent|audience):/];

/** None comes from content, and none is ever lost, so these are only ever added to. */
export function choicesIn(terms: string[]): [reader: string, term: string][] {
  const choices = terms.filter((one) => offered.test(one));
  return terms
    .filter((one) => reading.test(one))
    .flatMap((reader) => choices.map((choice): [string, string] => [reader, choice]));
}

/** What the filters offer: only what occurs in proposals that this person may read. */
export async function choicesFor(person: Standing): Promise<Choices> {
  const { db, pool } = runtime();
  const { rows } = await pool.query<{ kind: string; values: string[] }>(
    `SELECT split_part(term, ':', 1) AS kind,
       (array_agg(DISTINCT substr(term, strpos(term, ':') + 1)))[:${mostOfKind}] AS values
     FROM summary_choices WHERE $1::text[] IS NULL OR reader = ANY ($1) GROUP BY kind`,
    [await readerTerms(person)],
  );
  const valuesOf = (kind: keyof Choices): string[] =>
    rows.find((row) => row.kind === kind)?.values ?? [];
  const [names, rules] = await Promise.all([
    namesOf([...valuesOf("agent"), ...valuesOf("person")]),
    db.rule.findMany({ where: { id: { in: valuesOf("rule") } } }),
  ]);
  for (const { id, name } of rules) names.set(id, name);
  const named = (kind: keyof Choices): Choices[typeof kind] =>
    valuesOf(kind)
      .map((value) => ({ value, name: names.get(value) ?? value }))
      .sort((a, b) => a.name.localeCompare(b.name));
  return Object.fromEntries(kinds.map((kind) => [kind, named(kind)])) as Choices;
}
