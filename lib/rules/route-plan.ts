import type { Checked } from "@/lib/action-types/mistakes";
import { ownerNamed } from "@/lib/action-types/owners";
import { canonical } from "@/lib/gate/json";
import type { Reviewer, Route, Routebook, RouteDefinition } from "@/lib/gate/route";
import { listOf } from "@/lib/gate/rule";
import { satisfied } from "@/lib/gate/seats";
import { leastProofUnder } from "@/lib/gate/step-up";
import { misfits } from "./misfits";
import type { Setting } from "./plan";
import { definitionOfRoute } from "./routebook";

/** `basedOn` is the version that the author had before them, if a newer one should stop them. */
export type RouteRevision = RouteDefinition & { basedOn?: number };

export interface RoutePlan {
  change: "added" | "updated" | "unchanged";
  before?: RouteDefinition;
  after: RouteDefinition;
  route: Route;
}

/** Leaving out `enabled` keeps what is stored, as it does for a rule. */
export function planRoute(
  { basedOn, enabled, ...given }: RouteRevision,
  { routes }: Routebook,
  { owners, agents, types }: Setting,
): Checked<RoutePlan> {
  const latest = routes.find(({ name }) => name === given.name);
  const version = latest?.version ?? 0;
  if (basedOn !== undefined && basedOn !== version) {
    const message =
      basedOn === 0
        ? `A route named ${given.name} exists. Choose another name.`
        : `Someone has saved version ${version} of ${given.name} meanwhile. Look at it before you replace it.`;
    return { mistakes: [{ path: ["name"], message }] };
  }
  const after = { ...given, ...((enabled ?? latest?.enabled) === false && { enabled: false }) };
  const before = latest && definitionOfRoute(latest);
  if (latest && canonical(before) === canonical(after)) {
    return { value: { change: "unchanged", before, after, route: latest } };
  }

  const mistakes = misfits({ ...after, effect: "ask" }, types);
  function idOf(name: string | undefined, ...path: string[]): string | null {
    const isPerson = path[0] === "person";
    const found = name?.includes("@") === isPerson ? ownerNamed(owners, name) : undefined;
    const message = isPerson
      ? `Nobody has the email ${name ?? ""}. Add them first.`
      : `No team is named ${name ?? ""}. Put someone in it first.`;
    if (name && !found) mistakes.push({ path, message });
    return found?.id ?? null;
  }
  const toId = idOf(after.team, "team") ?? idOf(after.person, "person");
  const escalateToId = idOf(after.escalate?.team, "escalate", "team");
  for (const name of listOf(after.agent).filter((one) => !agents.has(one))) {
    mistakes.push({
      path: ["agent"],
      message: `No agent is named ${name}. Check the name, or add the agent first.`,
    });
  }
  if (mistakes.length > 0) return { mistakes };
  const route = { ...after, version: version + 1, toId, escalateToId };
  return { value: { change: latest ? "updated" : "added", before, after, route } };
}

/** Why nobody could give a route's approvals, whichever agent asked or for one that it is about. */
export function whyUnsatisfiable(
  route: Route,
  { reviewers, keyHolders }: Routebook,
  agents: Setting["agents"],
): string | undefined {
  const { name, toId, approvals = 1, fourEyes, actedFor, enabled } = route;
  if (actedFor === true || enabled === false) return undefined;
  const from = [toId, route.escalateToId].filter((id) => id !== null);
  const about = fourEyes
    ? route.agent === undefined
      ? [...agents.keys()]
      : listOf(route.agent)
    : [];

  function lackAmong(people: Reviewer[], such = ""): string | undefined {
    const canDo = (owner: string | null | undefined): boolean =>
      satisfied(
        [{ route: name, approvals, from, asked: from, barred: listOf(owner ?? undefined) }],
        people,
      );
    const lack = `${route.team ?? route.person ?? ""} has fewer than the ${approvals} active reviewer${approvals === 1 ? "" : "s"}${such} that it needs`;
    if (!canDo(undefined)) return lack;
    const agent = about.find((one) => !canDo(agents.get(one)));
    return agent && `${lack}, once four eyes rules out the owner of ${agent}`;
  }

  const lack = lackAmong(reviewers);
  if (lack !== undefined || leastProofUnder([route]) !== "passkey") return lack;
  return lackAmong(
    reviewers.filter(({ id }) => keyHolders.includes(id)),
    " with a passkey",
  );
}
