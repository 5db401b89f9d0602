import { diffArrays } from "diff";
import { defaultReview, type Rule, type RuleDefinition } from "@/lib/gate/rule";
import { describeDuration, describePins, describeRule, describeStop } from "@/lib/gate/rule-words";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";
import type { Catalogue } from "@/lib/rules/catalogue";
import { ruleDefinitionOf } from "@/lib/rules/rulebook";
import type { Version } from "./open-action-type";

export interface Piece {
  value: string;
  added?: boolean;
  removed?: boolean;
}

export interface RuleVersion extends Version {
  /** Absent if this version or the one before is not for the viewer to see. */
  changes?: { part: string; pieces: Piece[] }[];
}

export const mostVersions = 50;
/** Past this many changed words, a text reads better as replaced. */
const mostEdits = 60;

/** A rule's latest versions, newest first, each with how it differs from the one before. */
export async function versionsOf({ id }: Rule, catalogue: Catalogue): Promise<RuleVersion[]> {
  const rows = await runtime().db.ruleVersion.findMany({
    where: { ruleId: id },
    orderBy: { version: "desc" },
    take: mostVersions + 1,
  });
  const names = await namesOf(rows.flatMap(({ authorId, ownerId }) => [authorId, ownerId]));
  const texts = rows.map(({ ownerId, definition }) => {
    const rule = ruleDefinitionOf({ definition });
    const owner = names.get(ownerId ?? "") ?? "the admins";
    return catalogue.shows({ ...rule, ownerId }) && partsOf(rule, owner, catalogue);
  });
  return rows.slice(0, mostVersions).map(({ version, authorId, createdAt }, index) => {
    const [after, before] = [texts[index], texts[index + 1] ?? {}];
    return {
      version,
      author: names.get(authorId ?? ""),
      at: createdAt.toISOString(),
      changes: after && before ? changesBetween(before, after) : undefined,
    };
  });
}

type Parts = Record<string, string | undefined>;

function partsOf(rule: RuleDefinition, owner: string, { typeOf }: Catalogue): Parts {
  const allows = rule.effect === "allow";
  return {
    State: rule.enabled === false ? "disabled" : "enabled",
    Rule: describeRule(rule, typeOf(rule)),
    "Pinned to": describePins(rule),
    Reason: rule.reason,
    Owner: owner,
    "Review every": allows ? describeDuration(rule.reviewEvery ?? defaultReview) : undefined,
    Expires: rule.expires ?? "never",
    "Stops after": allows ? describeStop(rule) : undefined,
  };
}

/** An amount stays in one piece, so that "$50.00" is not shown as changed in its middle. */
const wordsOf = (text: string): string[] => text.split(/([.,]?(?: |$))/);

/** `prose` names the part that is compared word by word. */
export function changesBetween(
  before: Parts,
  after: Parts,
  prose = "Rule",
): RuleVersion["changes"] {
  return Object.entries(after).flatMap(([part, next = ""]) => {
    const old = before[part] ?? "";
    if (old === next) return [];
    if (!before[prose]) return { part, pieces: [{ value: next }] };
    const byWord =
      part === prose &&
      diffArrays(wordsOf(old), wordsOf(next), { maxEditLength: mostEdits })?.map((piece) => ({
        ...piece,
        value: piece.value.join(""),
      }));
    const whole = [
      { value: old, removed: true },
      { value: next, added: true },
    ];
    return { part, pieces: byWord || whole.filter(({ value }) => value) };
  });
}
