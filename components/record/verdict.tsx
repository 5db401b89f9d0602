import type { ReactNode } from "react";
import type { ProposalRecord } from "@/lib/packet/record";
import { listed } from "@/lib/gate/differences";
import { phraseOf } from "@/lib/gate/sentence";
import { lookOf } from "../packet/status";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import type { Tone } from "../ui/tone";

const endings: Partial<Record<string, string>> = {
  executing: "It is still running.",
  succeeded: "It succeeded.",
  failed: "It failed.",
  partial: "Only some of it succeeded.",
};

function wordsFor({ proposal, match }: ProposalRecord): [Tone, verdict: string, meaning: string] {
  const { status, mode, ruleId } = proposal;
  const [name, tone] = lookOf(status, mode);
  const ending = endings[status] ?? "";
  switch (match.verdict) {
    case "identical":
      return [
        tone,
        "Identical",
        `The action and facts at redemption were exactly those ${ruleId ? "allowed" : "approved"}. ${ending}`,
      ];
    case "differed": {
      const names = match.pairs.filter(({ differs }) => differs).map((pair) => pair.name);
      const where =
        names.length > 0
          ? `What changed: ${listed(names, phraseOf)}.`
          : "What changed has been erased.";
      return ["warn", "Differed, within what its type allows", `${where} ${ending}`];
    }
    case "not_yet":
      return [
        "plain",
        "Not run yet",
        proposal.grantExpiresAt ? "Its grant is unused." : "It awaits a decision.",
      ];
    case "never_ran":
      return [
        "plain",
        "Never ran",
        `It ended as “${name.toLowerCase()}”, and nothing was redeemed.`,
      ];
    case "not_live":
      return [
        "accent",
        mode === "draft" ? "Draft only" : "Dry run only",
        "The action itself was not done.",
      ];
    case "unknown":
      return [
        "warn",
        "Outcome unknown",
        "Nobody knows whether it happened, until it is reconciled.",
      ];
    case "unrecorded":
      return [
        "warn",
        "Cannot be compared",
        `A restore from a backup lost any record of its redemption. ${ending}`,
      ];
    case "altered":
      return [
        "bad",
        "The stored content is not what was decided on",
        "It disagrees with its digest or the log. Tell an admin, and verify the log.",
      ];
  }
}

/** Whether what ran is what was approved, in a line. */
export function Verdict({ record }: { record: ProposalRecord }): ReactNode {
  const [tone, verdict, meaning] = wordsFor(record);
  return (
    <Notice tone={tone} role="status">
      <b>{verdict}.</b> <Text>{meaning}</Text>
    </Notice>
  );
}
