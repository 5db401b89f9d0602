import { nameOf, type Definition, type Field } from "@/lib/gate/action-type";
import { onlyAudits } from "@/lib/gate/auditor";
import { mayRead } from "@/lib/gate/authority";
import type { Outcome } from "@/lib/gate/content";
import { differences } from "@/lib/gate/differences";
import { withoutEchoes } from "@/lib/gate/echoes";
import { scopesOf } from "@/lib/gate/offer";
import { child } from "@/lib/gate/path";
import { scopeOf, type Scope } from "@/lib/gate/scope";
import { withoutSecrets, withSecretsOf } from "@/lib/gate/secrets";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { Viewer } from "@/lib/people/standing";
import { openProposal } from "@/lib/proposals/open";
import { loadSnapshot } from "@/lib/proposals/snapshot";
import { erasuresOf, type Erasures } from "./erasures";
import { timelineOf } from "./timeline";
import { comparisonOf, drawingDeadline, type Comparison } from "./views";

const longestChain = 10;
const mostChanges = 100;

/** A field that differs between two forms of an action. Without `comparison`, it is a secret. */
export interface Changed {
  path: string;
  name: string;
  field: Field;
  comparison?: Comparison;
}

export interface Revision {
  /** Who reviewed the version that this is compared with, if anybody did. */
  reviewer?: string;
  note?: string;
  /** Of that version. If it is wholly erased, there is nothing to compare with. */
  erasures: Erasures;
  changes: Changed[];
  /** Whether the params are exactly those of the reviewer's edit, if it was one. */
  asEdited?: boolean;
  dryRun?: Outcome & { status: string; byConnector: boolean };
}

export function changesBetween(type: Definition, before: Scope, after: Scope): Changed[] {
  const [old, next] = [withoutSecrets(type, before), withoutSecrets(type, after)];
  const deadline = drawingDeadline();
  const differs = (a: unknown, b: unknown): boolean => differences(a, b).length > 0;
  const keysOf = (a: object, b: object): string[] => [
    ...new Set([...Object.keys(a), ...Object.keys(b)]),
  ];

  return keysOf(before, after).flatMap((root): Changed[] => {
    const changed = (path: string, a: unknown, b: unknown, key: string): Changed => {
      const field = type.fields?.[path] ?? {};
      const [was, now] = [child(a, key), child(b, key)];
      const visible = differs(was, now);
      return {
        path,
        name: nameOf(type, path),
        field,
        comparison: visible ? comparisonOf(was, now, field, deadline) : undefined,
      };
    };
    if (root === "params" || root === "facts") {
      const keys = keysOf(before[root], after[root]).filter((key) =>
        differs(child(before[root], key), child(after[root], key)),
      );
      if (keys.length <= mostChanges) {
        return keys.map((key) => changed(`${root}.${key}`, old[root], next[root], key));
      }
    }
    return differs(child(before, root), child(after, root)) ? [changed(root, old, next, root)] : [];
  });
}

/** The nearest earlier version that somebody reviewed, or else the one just before. */
async function reviewedVersion(
  viewer: Viewer,
  { proposal }: Snapshot,
): Promise<Snapshot | undefined> {
  let nearest: Snapshot | undefined;
  for (let [id, depth] = [proposal.revisesId, 0]; id && depth < longestChain; depth++) {
    const earlier = await loadSnapshot(viewer, id);
    if (!earlier || !mayRead(viewer, earlier.agent, earlier.proposal.audience)) break;
    if (earlier.decidedBy) return earlier;
    nearest ??= earlier;
    id = earlier.proposal.revisesId;
  }
  return nearest;
}

/** How a proposal differs from the one that it revises. `secretIn` are the types that keep secrets. */
export async function revisionOf(
  viewer: Viewer,
  s: Snapshot,
  secretIn: Definition[],
): Promise<Revision | undefined> {
  const earlier = await reviewedVersion(viewer, s);
  if (!earlier) return undefined;
  const reviewer = earlier.decidedBy ?? undefined;
  const erasures = erasuresOf(earlier, await timelineOf(earlier), ["state", "evidence"]);
  if (earlier.erased) return { reviewer, erasures, changes: [] };
  // The comparison shows that version's content too.
  if (onlyAudits(viewer, earlier)) await openProposal(viewer, earlier.proposal.id);
  const { feedback, outcome, request } = earlier.content;
  const { mode, redeemedAt, status, connectorId } = earlier.proposal;
  const type = withSecretsOf(s.actionType, [earlier.actionType, ...secretIn]);
  return {
    reviewer,
    erasures,
    note: feedback?.note,
    changes: changesBetween(type, scopeOf(request), scopeOf(s.content.request)),
    asEdited:
      feedback?.params &&
      differences(feedback.params, s.content.request.action.params).length === 0,
    dryRun:
      mode === "dry_run" && redeemedAt
        ? {
            ...withoutEchoes(type, scopesOf(earlier), outcome ?? {}),
            status,
            byConnector: connectorId !== null,
          }
        : undefined,
  };
}
