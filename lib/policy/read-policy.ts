import { z } from "zod";
import { definitionInput, type DefinitionInput } from "@/lib/action-types/definition-input";
import { check, type Mistake } from "@/lib/action-types/mistakes";
import { readDocument, type LocatedMistake } from "@/lib/action-types/read-document";
import { valueAt, type Steps } from "@/lib/gate/path";
import { Fault } from "@/lib/platform/fault";

export const largestPolicyBytes = 4 * 1024 * 1024;
const mostMistakes = 20;

const none = (things: string): z.ZodType =>
  z.custom(
    (given) => given === null || (Array.isArray(given) && given.length === 0),
    `This version of Countersign has no ${things}. Remove them, or leave the list empty`,
  );

const policyInput = z.strictObject(
  {
    actionTypes: z.array(definitionInput).max(1000).nullish(),
    rules: none("rules").optional(),
    routes: none("routes").optional(),
  },
  {
    error: ({ code }) =>
      code === "invalid_type"
        ? "This is not a policy. Start it with `actionTypes:`, and list the types below that"
        : undefined,
  },
);

export interface PolicyFile {
  name: string;
  bytes: Uint8Array;
}

export interface Policy {
  actionTypes: DefinitionInput[];
  /** A refusal that says where in the file each mistake is. */
  faultOf: (mistakes: Mistake[]) => Fault;
}

/** The policy in a YAML or JSON file, or a fault that lists its mistakes by line. */
export function readPolicy(file: PolicyFile): Policy {
  const document = readDocument(textOf(file), (path) => path[2] === "schema");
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
  const repeats = actionTypes.flatMap(({ type }, index) => {
    const first = actionTypes.findIndex((other) => other.type === type);
    const message = `This type is also listed on line ${document.lineOf(["actionTypes", first])}. Keep one.`;
    return first < index ? [{ path: ["actionTypes", index, "type"], message }] : [];
  });
  if (repeats.length > 0) throw faultOf(repeats);
  return { actionTypes, faultOf };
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
  const type = valueAt(policy, [...path.slice(0, 2), "type"]);
  const steps = typeof type === "string" && path.length > 1 ? [type, ...path.slice(2)] : path;
  return steps.map((step) => (typeof step === "number" ? `item ${step + 1}` : step)).join(" > ");
}
