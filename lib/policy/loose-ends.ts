import { editingRoles } from "@/lib/action-types/owners";
import { latestVersions } from "@/lib/action-types/versions";
import { addressesOf, type Role, type Standing } from "@/lib/gate/authority";
import { listPeople, type PersonSummary } from "@/lib/people/manage-people";
import type { Manager } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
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

/** Everyone, with what disabling them would leave behind or, if that is done, still has. */
export async function peopleWithLooseEnds(actor: Manager): Promise<PersonWithLooseEnds[]> {
  const people = await listPeople(actor);
  const [{ agents, rules }, types, routebook] = await Promise.all([
    loadSetting(runtime().db),
    latestVersions(),
    loadRoutebook(),
  ]);
  const standingOf = (one: PersonSummary): Standing => ({ ...one, teams: one.teamIds });
  const active = people.filter(({ disabled }) => !disabled).map(standingOf);

  function looseEndsOf(person: Standing): LooseEnd[] {
    const others = active.filter(({ id }) => id !== person.id);
    const isTheirs = (id: string | null): boolean => addressesOf(person).includes(id ?? "");
    const fills = (one: Standing, owner: string | null, anyOf: Role[]): boolean =>
      addressesOf(one).includes(owner ?? "") && anyOf.some((role) => one.roles.includes(role));
    const orphans = (owner: string | null, anyOf: Role[]): boolean =>
      owner === person.id ||
      (fills(person, owner, anyOf) && !others.some((one) => fills(one, owner, anyOf)));
    const reviewers = routebook.reviewers.filter(({ id }) => id !== person.id);
    const why = "needs a new owner";
    return [
      ...[...agents]
        .filter(([, owner]) => orphans(owner, ["owner"]) || orphans(owner, ["reviewer"]))
        .map(([name]): LooseEnd => ({ kind: "agent", name, why })),
      ...[...rules.values()]
        .filter(({ enabled, ownerId }) => enabled !== false && orphans(ownerId, editingRoles))
        .map(({ name, effect }): LooseEnd => ({
          ...{ kind: "rule", name },
          why: effect === "allow" ? `${why}, and allows nothing until it has one` : why,
        })),
      ...[...types.values()]
        .filter(({ ownerId }) => orphans(ownerId, editingRoles))
        .map(({ type }): LooseEnd => ({ kind: "action type", name: type, why })),
      ...routebook.routes.flatMap((route): LooseEnd[] => {
        const lack =
          isTheirs(route.toId) && whyUnsatisfiable(route, { ...routebook, reviewers }, agents);
        return lack
          ? [{ kind: "route", name: route.name, why: `cannot be satisfied, as ${lack}` }]
          : [];
      }),
    ];
  }

  return people.map((person) => ({ ...person, looseEnds: looseEndsOf(standingOf(person)) }));
}
