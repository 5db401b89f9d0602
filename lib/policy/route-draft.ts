import { check, type Checked } from "@/lib/action-types/mistakes";
import type { Route, RouteDefinition } from "@/lib/gate/route";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { loadSetting } from "@/lib/rules/plan";
import { routeInput } from "@/lib/rules/route-input";
import { planRoute, whyUnsatisfiable, type RoutePlan } from "@/lib/rules/route-plan";
import { definitionOfRoute, loadRoutebook } from "@/lib/rules/routebook";
import { vocabularyOf, type Advice } from "./advise-rule";
import { openRule, type OpenedRule } from "./open-rule";
import type { Work } from "./rule-draft";
import { saveRoute } from "./save-routes";

/** What the editor starts from. */
export interface OpenedRoute extends Pick<OpenedRule, "version" | "disabled"> {
  /** It leaves out `enabled`, so that saving never undoes a disabling. */
  draft: RouteDefinition;
  /** The key under which a tab keeps unsaved work. */
  keptAs: string;
  choices: OpenedRule["choices"] & Record<"teams" | "reviewers", string[]>;
}

export interface RouteAdvice extends Pick<Advice, "mistakes" | "type" | "paths"> {
  /** Why nobody could satisfy it. */
  flaw?: string;
}

async function routeNamed(name: string): Promise<Route> {
  const route = (await loadRoutebook()).routes.find((one) => one.name === name);
  if (!route) throw new Fault("not_found", "There is no such route. Check its name.");
  return route;
}

/** With no name, it is a new route. Nothing is stored by opening. */
export async function openRoute(viewer: Viewer, name?: string): Promise<OpenedRoute> {
  requireRole(viewer, "admin");
  const [rule, teams, { reviewers }] = await Promise.all([
    openRule(viewer),
    runtime().db.team.findMany({ orderBy: { name: "asc" } }),
    loadRoutebook(),
  ]);
  const choices = {
    ...rule.choices,
    teams: teams.map((team) => team.name),
    reviewers: reviewers.map(({ email }) => email).sort(),
  };
  const keptAs = `route ${viewer.id} ${name ?? ""}`;
  if (name === undefined) return { choices, keptAs, version: 0, draft: { name: "", team: "" } };
  const route = await routeNamed(name);
  const { enabled, ...draft } = definitionOfRoute(route);
  return { choices, keptAs, draft, version: route.version, disabled: enabled === false };
}

export async function adviseOnRoute(
  viewer: Viewer,
  { draft, basedOn }: Work,
): Promise<RouteAdvice> {
  requireRole(viewer, "admin");
  const [setting, routebook] = await Promise.all([loadSetting(runtime().db), loadRoutebook()]);
  const { type, paths } = await vocabularyOf(viewer, draft, setting.types);
  const read = check(routeInput, draft);
  const plan =
    "mistakes" in read ? read : planRoute({ ...read.value, basedOn }, routebook, setting);
  if ("mistakes" in plan) return { type, paths, mistakes: plan.mistakes };
  const flaw = whyUnsatisfiable(plan.value.route, routebook, setting.agents);
  return { type, paths, flaw, mistakes: [] };
}

export async function saveRouteDraft(
  viewer: Viewer,
  { draft, basedOn }: Work,
): Promise<Checked<Pick<RoutePlan, "change"> & Pick<Route, "name" | "version">>> {
  const read = check(routeInput, draft);
  const saved = "mistakes" in read ? read : await saveRoute(viewer, { ...read.value, basedOn });
  if ("mistakes" in saved) return saved;
  const { change, route } = saved.value;
  return { value: { change, name: route.name, version: route.version } };
}

export async function setRouteEnabled(
  viewer: Viewer,
  { name, enabled }: { name: string; enabled: boolean },
): Promise<void> {
  const route = await routeNamed(name);
  const saved = await saveRoute(viewer, {
    ...definitionOfRoute(route),
    enabled,
    basedOn: route.version,
  });
  if ("mistakes" in saved)
    throw new Fault("conflict", saved.mistakes.map(({ message }) => message).join(" "));
}
