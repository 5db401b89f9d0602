import { apartFromAuditing } from "@/lib/gate/auditor";
import type { Standing } from "@/lib/gate/authority";
import { pinOf, whyUnpinned } from "@/lib/gate/profile";
import type { Rule } from "@/lib/gate/rule";
import { runtime } from "@/lib/platform/runtime";
import { regressionWords } from "@/lib/rules/alerts";
import { contentOf } from "./contents";
import { findRows, type Row } from "./rows";

/** What has sent a pinned rule's work back to people. */
export interface Regression {
  cause: keyof typeof regressionWords;
  /** It says what changed only to those who may read the proposal, other than as auditors. */
  why: string;
  /** The one that showed it. */
  proposal?: Row;
  /** The rule was accepted as a suggestion, and is to be earned again. */
  earned: boolean;
}

/** By the rule's id, for those of these rules that have regressed. */
export async function regressionsOf(
  person: Standing | undefined,
  rules: Rule[],
): Promise<Map<string, Regression>> {
  const pinned = new Map(rules.flatMap((rule) => (rule.pin ? [[rule.id, rule]] : [])));
  const where = { id: { in: [...pinned.keys()] }, regression: { not: null } };
  const heads = pinned.size > 0 ? await runtime().db.rule.findMany({ where }) : [];
  if (heads.length === 0) return new Map();
  const shownBy = heads.flatMap(({ regressedBy }) => regressedBy ?? []);
  const rowsFor = async (reader?: Standing): Promise<Row[]> =>
    reader ? findRows(reader, { where: { id: { in: shownBy } } }) : [];
  const [rows, open] = await Promise.all([
    rowsFor(person),
    rowsFor(person && apartFromAuditing(person)),
  ]);
  const requests = await contentOf(
    "request",
    open.map(({ id }) => id),
  );
  return new Map(
    heads.map(({ id, regression, regressedBy, earnedAt }) => {
      const cause = regression ?? "profile";
      const [rule = {}, request] = [pinned.get(id), requests.get(regressedBy ?? "")];
      const change = cause === "profile" && request ? whyUnpinned(rule, pinOf(request)) : undefined;
      const proposal = rows.find((row) => row.id === regressedBy);
      const why = change ?? regressionWords[cause];
      return [id, { cause, why, proposal, earned: earnedAt !== null }];
    }),
  );
}
