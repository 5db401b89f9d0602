import type { Action, Facts } from "@/lib/gate/action";
import { beforePathOf, type Definition } from "@/lib/gate/action-type";
import { evaluate, type Truth } from "@/lib/gate/condition";
import { describeCondition } from "@/lib/gate/condition-words";
import { scopeOf } from "@/lib/gate/scope";
import { discreet, secretsIn, withoutSecrets, withSecretsOf } from "@/lib/gate/secrets";
import { fill, sentenceParts, type Part } from "@/lib/gate/sentence";
import { artifactsOf, type Artifact } from "./artifacts";
import { defaultsOf } from "./defaults";
import { lookAlikesIn, type LookAlikes } from "./look-alikes";
import { drawingDeadline } from "./views";

/** An action and its facts as a reviewer reads them. It holds no secret. */
export interface Sheet {
  type: Omit<Definition, "schema">;
  action: Omit<Action, "params">;
  sentence: Part[];
  doesNot?: Part[];
  /** The scope as text, because React drops some keys of objects in transit. */
  json: string;
  params: Artifact[];
  facts: Artifact[];
  conditions: { text: string; truth: Truth }[];
  lookAlikes: LookAlikes;
}

export interface SheetOptions {
  /** Other versions of the type, whose secrets are kept too. */
  alsoSecret?: Definition[];
  /** Addresses and domains that a look-alike might pass for. */
  familiar?: unknown;
  /** More of what the agent wrote, to search for look-alikes. */
  links?: unknown;
}

export function buildSheet(
  described: Definition,
  request: { action: Action; facts: Facts },
  { alsoSecret = [], familiar, links }: SheetOptions = {},
): Sheet {
  const type = withSecretsOf(described, alsoSecret);
  const whole = scopeOf(request);
  const scope = withoutSecrets(type, whole);
  const { params, facts, ...action } = scope;
  const drawing = { type, scope, secrets: secretsIn(type, whole), deadline: drawingDeadline() };

  const paramRows = artifactsOf("params", drawing);
  const drawn = paramRows
    .filter(({ view }) => view === "diff" || view === "change")
    .map(({ steps }) => JSON.stringify(beforePathOf(type, steps)));
  return {
    // A compiled type also holds a function, which cannot go to the browser.
    type: JSON.parse(JSON.stringify({ ...type, schema: undefined })) as Sheet["type"],
    action,
    sentence: sentenceParts(type, scope),
    doesNot: type.doesNot === undefined ? undefined : fill(type.doesNot, type, scope),
    json: JSON.stringify(scope),
    params: [...paramRows, ...defaultsOf(type, params)],
    facts: artifactsOf("facts", drawing).map((row) => ({
      ...row,
      drawnAbove: row.view !== "secret" && drawn.includes(JSON.stringify(row.steps)),
    })),
    conditions: (type.requires ?? []).map((condition) => ({
      text: describeCondition(
        discreet(type, condition),
        (path) => `“${type.fields?.[path]?.name ?? path}”`,
      ),
      truth: evaluate(condition, whole),
    })),
    lookAlikes: lookAlikesIn([action.target, links, params], [familiar, facts]),
  };
}
