import type { Definition } from "@/lib/gate/action-type";
import type { Standing } from "@/lib/gate/authority";
import { whyNotDecide } from "@/lib/gate/decide";
import { outcomeOf, selects, testsOf } from "@/lib/gate/match";
import { offeredScope } from "@/lib/gate/offer";
import type { Proof } from "@/lib/gate/proof";
import type { Route } from "@/lib/gate/route";
import {
  actedFor,
  escalationOf,
  requirementsOf,
  routesOf,
  withApprovers,
} from "@/lib/gate/routing";
import { describeTest } from "@/lib/gate/rule-words";
import { scopeOf } from "@/lib/gate/scope";
import { qualifies, seated, type Requirement } from "@/lib/gate/seats";
import type { Snapshot } from "@/lib/gate/snapshot";
import { leastProofUnder } from "@/lib/gate/step-up";
import { vacanciesOf, type Vacancy } from "@/lib/gate/vacancies";
import { namesOf } from "@/lib/people/names";
import { listPasskeys } from "@/lib/people/passkeys";

/** How far one requirement has come. People and teams are given by name. */
export interface Progress extends Pick<Requirement, "route" | "approvals"> {
  asked: string[];
  approvedBy: string[];
  rerouted: boolean;
  fourEyes: boolean;
  leastProof?: Proof["kind"];
  /** Whether the person acted for is one of the reviewers. */
  knowsActedFor: boolean;
  /** The condition that could not be evaluated, where the route applies only through that doubt. */
  doubt?: string;
  /** It applied to the proposal that a reviewer edited into this one. */
  inherited: boolean;
  escalation?: { team: string; at: string; reached: boolean };
}

/** Who decides a pending proposal, and what the viewer's own answer would come to. */
export interface Deciders {
  progress: Progress[];
  /** Everyone whose approval is in the offer or the grant. */
  approvers: string[];
  hasApproved: boolean;
  /** How many approvals would be lacking once the viewer had approved, or had reduced the offer. */
  lacking: Record<"afterApproval" | "afterReduction", number>;
  /** Whether a narrowed offer could meet a route that this one does not. */
  otherRoutes: boolean;
  /** The least proof that an approval takes, and that those other routes would. */
  stepUp: { least?: Proof["kind"]; onceNarrowed?: Proof["kind"]; hasPasskey: boolean };
  /** The key under which a tab keeps what the viewer typed, while they fetch that proof. */
  keptAs: string;
  /** What the viewer may reroute. */
  vacancies: Vacancy[];
  whyNot?: string;
}

export async function decidersOf(
  viewer: Standing,
  s: Snapshot,
  type: Definition,
): Promise<Deciders> {
  const { proposal } = s;
  const [requirements, routes] = [requirementsOf(s), routesOf(s)];
  const seats = seated(requirements, s.approvers);
  const names = await namesOf([
    ...requirements.flatMap(({ asked }) => asked),
    ...proposal.approvals,
  ]);
  const named = (ids: string[]): string[] => [...new Set(ids)].flatMap((id) => names.get(id) ?? []);
  const lackingWith = (people: Standing[]): number =>
    requirements.reduce((sum, { approvals }) => sum + approvals, 0) -
    seated(requirements, people).flat().length;

  function progressOf({ route: name, approvals, asked }: Requirement, index: number): Progress {
    const route = routes.find((one) => one.name === name);
    const at = route && escalationOf(route, s);
    const assigned = proposal.assignments.find((one) => one.route === name)?.to ?? [];
    return {
      ...{ route: name, approvals, asked: named(asked) },
      approvedBy: seats[index]?.map((one) => one.name) ?? [],
      rerouted: assigned.some((id) => asked.includes(id)),
      fourEyes: route?.fourEyes === true,
      leastProof: route && leastProofUnder([route]),
      knowsActedFor: actedFor(s) !== undefined,
      doubt: route && doubtAbout(route, s, type),
      inherited: proposal.inherits.some((one) => one === name),
      escalation: at && {
        team: route.escalate?.team ?? "",
        at: at.toISOString(),
        reached: at <= s.now,
      },
    };
  }

  const occasion = { agent: s.agent.name, type: s.actionType, environment: proposal.environment };
  const others = s.rulebook.routebook.routes.filter(
    (route) => route.enabled !== false && !routes.includes(route) && selects(route, occasion, true),
  );
  const [least, onceNarrowed] = [routes, others].map(leastProofUnder);
  const hasPasskey = Boolean(least ?? onceNarrowed) && (await listPasskeys(viewer)).length > 0;
  return {
    progress: requirements.map(progressOf),
    approvers: named(proposal.approvals),
    hasApproved: proposal.approvals.includes(viewer.id),
    lacking: {
      afterApproval: lackingWith(withApprovers(s, [viewer])),
      afterReduction: lackingWith([viewer]),
    },
    otherRoutes: others.length > 0,
    stepUp: { least, onceNarrowed, hasPasskey },
    keptAs: `decision ${viewer.id} ${proposal.id}`,
    vacancies: vacanciesOf(s, (one) => qualifies(viewer, one, "asked")).filter(({ candidates }) =>
      candidates.some(({ id }) => id !== viewer.id),
    ),
    whyNot: whyNotDecide(s, viewer),
  };
}

function doubtAbout(route: Route, s: Snapshot, type: Definition): string | undefined {
  const tests = testsOf(route, s.actionType, true);
  const outcomes = [scopeOf(s.content.request), offeredScope(s)].map((scope) =>
    outcomeOf(tests, scope, new Map()),
  );
  const open = outcomes.find((outcome) => typeof outcome !== "boolean");
  return open && !outcomes.includes(true) ? describeTest(open, route, type) : undefined;
}
