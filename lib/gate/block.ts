import type { Action } from "./action";
import { without, type Definition } from "./action-type";
import type { Standing } from "./authority";
import type { Feedback } from "./content";
import { identifiersOf, spelling } from "./identifiers";
import { keyOf, paramsKeyOf } from "./key";
import { mayRevoke } from "./routing";
import type { Snapshot, Surroundings } from "./snapshot";
import { amend, refuse, type Verdict } from "./verdict";

/** A rejection blocks everything on the same subject, or only this exact request. */
export type BlockScope = "subject" | "exact";

function marks(agentId: string, proposed: Action, type: Definition): Record<BlockScope, string[]> {
  const action = without(type, proposed, "label");
  const { environment, target, params } = action;
  const mark = (...parts: unknown[]): string => keyOf(agentId, action.type, environment, ...parts);
  const exact = [mark("exact", target, paramsKeyOf(params))];
  const subject = target
    ? [mark("target", target.type, spelling(target.id))]
    : identifiersOf(action, type).map(([path, value]) =>
        // An address is the same address in `to` and in `bcc`.
        mark("param", /^[^/]*@/.test(value) || path, value),
      );
  return { exact, subject: subject.length > 0 ? subject : exact };
}

/** With those of an undescribed type too, so that describing a type does not undo its blocks. */
export function marksOf(agentId: string, action: Action, type: Definition): string[] {
  const versions = (type.identity ?? type.fields) ? [type, { type: type.type }] : [type];
  return [
    ...new Set(
      versions.flatMap((version) => Object.values(marks(agentId, action, version)).flat()),
    ),
  ];
}

export function blockMarksOf(
  { proposal, content, actionType }: Snapshot,
  scope: BlockScope,
): string[] {
  return marks(proposal.agentId, content.request.action, actionType)[scope];
}

/** What a proposal is told when an earlier rejection matches it. */
export function blockedFeedback({ feedback }: NonNullable<Surroundings["blocker"]>): Feedback {
  return {
    reasons: [],
    ...feedback,
    code: "blocked",
    message: `A reviewer already rejected this, and asking again does not change that. They said: ${feedback?.message ?? "nothing that is still on record."}`,
  };
}

export function isBlocking({ proposal, now }: Snapshot): boolean {
  return proposal.blockUntil !== null && proposal.blockUntil > now;
}

export function liftBlock(s: Snapshot, person: Standing): Verdict {
  if (!mayRevoke(person, s)) {
    return refuse("forbidden", "Only its reviewers and the agent's owner can lift this block.");
  }
  if (!isBlocking(s)) return refuse("conflict", "This proposal blocks nothing now.");
  return { change: { event: "block.lifted", proposal: amend(s, { blockUntil: null }) } };
}
