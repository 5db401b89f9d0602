import { editingRoles } from "@/lib/action-types/owners";
import { latestVersions } from "@/lib/action-types/versions";
import { addressesOf, roles, type Role, type Standing } from "@/lib/gate/authority";
import { isWaiting } from "@/lib/gate/proposal";
import type { Route } from "@/lib/gate/route";
import { requirementsOf } from "@/lib/gate/routing";
import { listOf, type Rule } from "@/lib/gate/rule";
import { seated } from "@/lib/gate/seats";
import { listPeople, type PersonSummary } from "@/lib/people/manage-people";
import type { Manager } from "@/lib/people/standing";
import { system } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "@/lib/proposals/change";
import { lostAgentsOf } from "@/lib/rules/health";
import { loadSetting } from "@/lib/rules/plan";
import { whyUnsatisfiable } from "@/lib/rules/route-plan";
import { loadRoutebook } from "@/lib/rules/routebook";

/** Something that cannot do without one person. */
export interface LooseEnd {
  kind: "agent" | "rule" | "action type" | "route";
  name: string;
  why: string;
}

export type PersonWithLooseEnds = PersonSummary & { looseEnds: LooseEnd[] };

/** What a change of someone's roles and teams would do. */
export interface Forecast {
  /** How many of their unused approvals would stop counting. */
  voided: number;
  looseEnds: LooseEnd[];
}

type Person = Standing & { email: string };

const standingOf = (one: PersonSummary): Person => ({ ...one, teams: one.teamIds });

/** Everyone, with what disabling them would leave behind or, if that is done, still has. */
export async function peopleWithLooseEnds(actor: Manager): Promise<PersonWithLooseEnds[]> {
  const people = await listPeople(actor);
  const looseEndsOf = await looseEndsAmong(people);
  return people.map((person) => ({ ...person, looseEnds: looseEndsOf(standingOf(person)) }));
}

/** Changes nothing. Teams are given by name. */
export async function forecastAccess(
  actor: Manager,
  access: { email: string; roles: string[]; teams: string[] },
): Promise<Forecast> {
  const people = await listPeople(actor);
  const person = people.find(({ email }) => email === access.email);
  if (!person)
    throw new Fault("not_found", `Nobody has the email ${access.email}. Reload the page.`);
  if (person.disabled) return { voided: 0, looseEnds: [] };
  const teams = await runtime().db.team.findMany();
  const after: Person = {
    ...person,
    roles: roles.filter((role) => access.roles.includes(role)),
    teams: teams.filter(({ name }) => access.teams.includes(name)).map(({ id }) => id),
  };
  const [voided, looseEndsOf] = await Promise.all([approvalsVoided(after), looseEndsAmong(people)]);
  return { voided, looseEnds: looseEndsOf(standingOf(person), after) };
}

async function approvalsVoided(after: Standing): Promise<number> {
  const unused = await runtime().db.proposal.findMany({
    where: { approvals: { has: after.id }, endedAt: null, redeemedAt: null },
    select: { id: true },
  });
  let voided = 0;
  for (const { id } of unused) {
    const s = await readProposal(system, id);
    const filledBy = (people: Standing[]): number =>
      seated(requirementsOf(s), people).flat().length;
    const then = s.approvers.map((one) => (one.id === after.id ? after : one));
    if (isWaiting(s.proposal.status) && filledBy(then) < filledBy(s.approvers)) voided++;
  }
  return voided;
}

/** What is left behind when one of these people becomes `after` or, without it, is disabled. */
async function looseEndsAmong(
  people: PersonSummary[],
): Promise<(person: Standing, after?: Person) => LooseEnd[]> {
  const [{ agents, rules }, types, routebook] = await Promise.all([
    loadSetting(runtime().db),
    latestVersions(),
    loadRoutebook(),
  ]);
  const active = people.filter(({ disabled }) => !disabled).map(standingOf);
  const enabledRules = [...rules.values()].filter(({ enabled }) => enabled !== false);
  const owned = [...agents].map(([name, owner]) => ({ name, owner: owner ?? "" }));
  const fills = (one: Standing, owner: string | null, anyOf: Role[]): boolean =>
    addressesOf(one).includes(owner ?? "") && anyOf.some((role) => one.roles.includes(role));
  const newOwner = "needs a new owner";

  return (person, after) => {
    const remaining = [...active.filter(({ id }) => id !== person.id), ...listOf(after)];
    const orphans = (owner: string | null, anyOf: Role[]): boolean =>
      (!after && owner === person.id) ||
      (fills(person, owner, anyOf) && !remaining.some((one) => fills(one, owner, anyOf)));
    const reviewers = remaining.filter((one) => one.roles.includes("reviewer"));

    function ofAgent(owner: string): string | false {
      if (orphans(owner, ["owner"])) return newOwner;
      return orphans(owner, ["reviewer"]) && (after ? "has no owner who can review" : newOwner);
    }
    function ofRule(rule: Rule): string | false {
      if (orphans(rule.ownerId, editingRoles))
        return rule.effect === "allow"
          ? `${newOwner}, and allows nothing until it has one`
          : newOwner;
      if (!after || !rule.keepers.some(({ id }) => id === person.id)) return false;
      const keepers = remaining.filter((one) => fills(one, rule.ownerId, editingRoles));
      const already = lostAgentsOf(rule, owned);
      const lost = lostAgentsOf({ ...rule, keepers }, owned).filter(
        (one) => !already.includes(one),
      );
      return lost.length > 0 && `allows nothing for ${lost.join(", ")}`;
    }
    function ofRoute(route: Route): string | false {
      const whyLacking = (): string | undefined =>
        whyUnsatisfiable(route, { ...routebook, reviewers }, agents);
      const restsOnThem = after
        ? whyUnsatisfiable(route, routebook, agents) !== whyLacking()
        : addressesOf(person).includes(route.toId ?? "");
      const lack = restsOnThem && whyLacking();
      return lack ? `cannot be satisfied, as ${lack}` : false;
    }
    const end = (kind: LooseEnd["kind"], name: string, why: string | false): LooseEnd[] =>
      why ? [{ kind, name, why }] : [];

    return [
      ...owned.flatMap(({ name, owner }) => end("agent", name, ofAgent(owner))),
      ...enabledRules.flatMap((rule) => end("rule", rule.name, ofRule(rule))),
      ...[...types.values()].flatMap(({ type, ownerId }) =>
        end("action type", type, orphans(ownerId, editingRoles) && newOwner),
      ),
      ...routebook.routes.flatMap((route) => end("route", route.name, ofRoute(route))),
    ];
  };
}
