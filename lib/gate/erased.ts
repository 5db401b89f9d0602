import type { Proposal } from "./proposal";
import type { Snapshot } from "./snapshot";

export const erasedSentence = ({ type }: Pick<Proposal, "type">): string =>
  `${type} (content erased)`;

/** What stands in for a request that is gone. Only an ended proposal loses it, so nothing runs on this. */
export function orErased(
  proposal: Proposal,
  stored: Partial<Snapshot["content"]> | null,
  revision: Snapshot["revision"],
): Pick<Snapshot, "content" | "erased"> {
  const { request, sentence } = stored ?? {};
  if (request && sentence !== undefined)
    return { content: { ...stored, request, sentence }, erased: false };
  if (!proposal.endedAt) throw new Error(`The open proposal ${proposal.id} has lost its content.`);
  const { type, environment, status, redeemedAt, narrowed } = proposal;
  // Without the edit's params, a guard cannot follow it to the revision that ran in its place.
  const instead = revision
    ? ` Its revision, ${revision.id}, has the status ${revision.status}.`
    : "";
  const [code, what] = redeemedAt
    ? ["narrowed", "A reviewer narrowed this action, so less was granted than was asked for."]
    : ["erased", `This proposal ended as ${status}, and did not run.${instead}`];
  const feedback = { code, reasons: [], message: `${what} Its content has since been erased.` };
  return {
    erased: true,
    content: {
      ...stored,
      request: { action: { type, environment, params: {} }, facts: {}, modes: [] },
      sentence: erasedSentence(proposal),
      outcome: redeemedAt ? { resultOmitted: "Its content has been erased." } : undefined,
      feedback: redeemedAt && !narrowed ? undefined : feedback,
    },
  };
}
