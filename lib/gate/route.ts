import type { Standing } from "./authority";
import { outcomeOf, selects, testsOf, type Occasion, type Test } from "./match";
import type { Match } from "./rule";
import type { Scope } from "./scope";

/** Who decides: exactly one of `team`, `person` and `actedFor`. */
export interface RouteDefinition extends Match {
  name: string;
  team?: string;
  /** An email. */
  person?: string;
  /** The reviewer whose email is the action's `onBehalfOf`. */
  actedFor?: boolean;
  approvals?: number;
  /** Not the agent's owner, nor the person that it acts for. */
  fourEyes?: boolean;
  /** Each approval takes a passkey. */
  stepUp?: boolean;
  /** Under step-up, someone who has no passkey may sign in again instead. */
  allowFreshSignIn?: boolean;
  allowRules?: boolean;
  /** From then on, this team may fill the seats too. */
  escalate?: { after: string; team: string };
  /** Those whose approval is awaited are reminded this often. */
  remindEvery?: string;
  enabled?: boolean;
}

export interface Route extends RouteDefinition {
  version: number;
  /** The team or the person. */
  toId: string | null;
  escalateToId: string | null;
}

/** An active person with the reviewer role. */
export type Reviewer = Standing & { email: string; otherEmails?: string[] };

export interface Routebook {
  routes: Route[];
  reviewers: Reviewer[];
  /** The ids of the people who have a passkey. */
  keyHolders: string[];
  /** A route whose conditions cannot be evaluated matches. */
  matching: (occasion: Occasion, scope: Scope) => Route[];
}

const mostRemembered = 2000;

export function routebookOf(
  routes: Route[],
  reviewers: Reviewer[],
  keyHolders: string[] = [],
): Routebook {
  const remembered = new Map<string, [Route, Test[]][]>();

  function matching({ agent, actionType: type }: Occasion, scope: Scope): Route[] {
    if (routes.length === 0) return [];
    const { environment } = scope;
    const key = `${agent.name} ${type.type} ${type.version} ${environment}`;
    const candidates =
      remembered.get(key) ??
      routes
        .filter(
          (route) =>
            route.enabled !== false &&
            selects(route, { agent: agent.name, type, environment }, true),
        )
        .map((route): [Route, Test[]] => [route, testsOf(route, type, true)]);
    if (remembered.size >= mostRemembered) remembered.clear();
    remembered.set(key, candidates);
    return candidates
      .filter(([, tests]) => outcomeOf(tests, scope, new Map()))
      .map(([route]) => route);
  }

  return { routes, reviewers, keyHolders, matching };
}
