import { z } from "zod";
import { definitionInput, type DefinitionInput } from "@/lib/action-types/definition-input";
import { check, type Mistake } from "@/lib/action-types/mistakes";
import { readDocument, type LocatedMistake } from "@/lib/action-types/read-document";
import { valueAt, type Steps } from "@/lib/gate/path";
import type { RouteDefinition } from "@/lib/gate/route";
import { Fault } from "@/lib/platform/fault";
import { routeInput } from "@/lib/rules/route-input";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";

export const largestPolicyBytes = 4 * 1024 * 1024;
const mostMistakes = 20;

const policyInput = z.strictObject(
  {
    actionTypes: z.array(definitionInput).max(1000).nullish(),
    rules: z.array(ruleInput).max(10_000).nullish(),
    routes: z.array(routeInput).max(1000).nullish(),
  },
  {
    error: ({ code }) =>
      code === "invalid_type"
        ? "This is not a policy. Start it with `actionTypes:`, `rules:` or `routes:`, and list them below that"
        : undefined,
  },
);

export interface PolicyFile {
  name: string;
  bytes: Uint8Array;
}

export interface Policy {
  actionTypes: DefinitionInput[];
  rules: RuleInput[];
  routes: RouteDefinition[];
  /** A refusal that says where in the file each mistake is. */
  faultOf: (mistakes: Mistake[]) => Fault;
}

/** The policy in a YAML or JSON file, or a fault that lists its mistakes by line. */
export function readPolicy(file: PolicyFile): Policy {
  // Like a schema, a profile tells numbers from text.
  const document = readDocument(textOf(file), ([, , key]) => key === "schema" || key === "pin");
  const refusal = (mistakes: LocatedMistake[]): Fault => {
    const lines = mistakes
      .toSorted((a, b) => a.line - b.line)
      .map(({ line, path, message }) =>
        [`${file.name}:${line}`, placeOf(path, document.value), message].filter(Boolean).join(": "),
      );
    const more = lines.length > mostMistakes ? [`And ${lines.length - mostMistakes} more.`] : [];
    const told = [...lines.slice(0, mostMistakes), ...more, "Nothing was changed."];
    return new Fault("invalid_input", told.join("\n"));
  };
  const faultOf: Policy["faultOf"] = (mistakes) =>
    refusal(mistakes.map((mistake) => ({ ...mistake, line: document.lineOf(mistake.path) })));

  if (document.mistakes.length > 0) throw refusal(document.mistakes);
  const checked = check(policyInput, document.value);
  if ("mistakes" in checked) throw faultOf(checked.mistakes);
  const actionTypes = checked.value.actionTypes ?? [];
  const rules = checked.value.rules ?? [];
  const routes = checked.value.routes ?? [];
  const repeats = (list: string, key: string, names: string[]): Mistake[] => {
    const firsts = new Map(names.map((name, index) => [name, index] as const).toReversed());
    return names.flatMap((name, index) => {
      const first = firsts.get(name) ?? index;
      if (first === index) return [];
      const message = `This ${key} is also listed on line ${document.lineOf([list, first])}. Keep one.`;
      return { path: [list, index, key], message };
    });
  };
  const repeated = [
    ...repeats(
      "actionTypes",
      "type",
      actionTypes.map(({ type }) => type),
    ),
    ...repeats(
      "rules",
      "name",
      rules.map(({ name }) => name),
    ),
    ...repeats(
      "routes",
      "name",
      routes.map(({ name }) => name),
    ),
  ];
  if (repeated.length > 0) throw faultOf(repeated);
  return { actionTypes, rules, routes, faultOf };
}

function textOf({ name, bytes }: PolicyFile): string {
  if (bytes.length > largestPolicyBytes) {
    throw new Fault("too_large", `${name} is larger than 4 MiB. Split it, and apply each part.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Fault("invalid_input", `${name} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
}

/** As in "billing.refund > fields > params.amount > show". People count a list from 1. */
function placeOf(path: Steps, policy: unknown): string {
  const name = valueAt(policy, [...path.slice(0, 2), path[0] === "actionTypes" ? "type" : "name"]);
  // One value may stand where a list could, and is then no "item 1".
  const written = path.filter(
    (step, depth) =>
      typeof step !== "number" || Array.isArray(valueAt(policy, path.slice(0, depth))),
  );
  const steps =
    typeof name === "string" && /^\P{C}{1,200}$/u.test(name) && path.length > 1
      ? [name, ...written.slice(2)]
      : written;
  return steps.map((step) => (typeof step === "number" ? `item ${step + 1}` : step)).join(" > ");
}
