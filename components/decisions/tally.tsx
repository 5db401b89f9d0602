import type { ReactNode } from "react";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { allOf, counted, spanOf } from "../ui/words";
import type { Subject } from "./subject";

export type Consent = "approve" | "narrow" | "draft_only" | "dry_run";

/** How many approvals would still be needed after this decision. */
export function lackingAfter(kind: Consent, { deciders: { lacking } }: Subject): number {
  return kind === "approve" ? lacking.afterApproval : lacking.afterReduction;
}

/** What a decision does to the count, where it is not the only one needed. */
export function Tally({ kind, subject }: { kind: Consent; subject: Subject }): ReactNode {
  const { deciders, shortestGrant } = subject;
  const lacking = lackingAfter(kind, subject);
  const [reduces, earlier] = [kind !== "approve", allOf(deciders.approvers)];
  const shortest = reduces ? null : shortestGrant;
  const mayMeetRoute = kind === "narrow" && deciders.otherRoutes;
  if (lacking === 0 && !earlier && !mayMeetRoute) return null;
  return (
    <Notice tone="accent">
      {lacking > 0 && (
        <>
          <b>This grants nothing yet.</b> It counts as your approval, and the grant takes{" "}
          {counted(lacking, "more approval")}.{" "}
        </>
      )}
      {lacking === 0 && earlier && !reduces && <b>Yours is the last approval needed. </b>}
      {reduces && earlier && (
        <>
          It clears the earlier approval by <Text>{earlier}</Text>.{" "}
        </>
      )}
      {mayMeetRoute && "If another route matches the narrowed action, that must be satisfied too. "}
      {(lacking > 0 || shortest !== null) &&
        `The grant lasts for the shortest time that an approver chooses${shortest ? `, so far ${spanOf(shortest)}` : ""}.`}
    </Notice>
  );
}
