import { fieldsOf, type Definition, type Field } from "@/lib/gate/action-type";
import { currencyOf } from "@/lib/gate/money";
import { isWithin, overlaps } from "@/lib/gate/path";
import { placeholder } from "@/lib/gate/sentence";

interface Issue {
  path: (string | number)[];
  message: string;
}

/** Settings that would be ignored, or that would promise the reviewer something untrue. */
function problemWith(path: string, field: Field): Issue | undefined {
  const { show, currency, minorUnits, total, before, size, narrow, secret, change } = field;
  const isMoney = show === "money" || total !== undefined;
  const isFact = !path.startsWith("params.");
  const problems: [unknown, keyof Field, string][] = [
    [
      change === "recheck" && !field.within && !field.while,
      "change",
      "A recheck needs within or while: say how far it may move, or what must hold",
    ],
    [
      change !== "recheck" && (field.within ?? field.while),
      "change",
      "within and while go with change: recheck",
    ],
    [
      show === "money" && !currency,
      "currency",
      "Money needs a currency. Give a code such as USD, or the field that has one",
    ],
    [currency && !isMoney, "currency", "currency goes with show: money, or with a table's total"],
    [
      currency && !currency.includes(".") && !currencyOf(field, {}),
      "currency",
      "This is not a currency's ISO code. Give one such as USD",
    ],
    [minorUnits && !currency, "currency", "minorUnits needs a currency"],
    [total && show !== "table", "total", "total goes with show: table"],
    [size && show !== "audience", "size", "size goes with show: audience"],
    [
      (narrow ?? before) && isFact,
      narrow ? "narrow" : "before",
      "narrow and before are for params",
    ],
    [
      narrow && (secret === true || (change && change !== "material")),
      "narrow",
      "Only a material field that is not secret can be narrowed",
    ],
    [
      field.destination && change && change !== "material",
      "change",
      "A destination must be material",
    ],
  ];
  const found = problems.find(([holds]) => holds);
  return found && { path: ["fields", path, found[1]], message: found[2] };
}

/** Every place where the definition relies on a field, and the field. */
function uses({
  consequence = "",
  doesNot = "",
  requires = [],
  identity = [],
  fields = {},
}: Definition): [Issue["path"], string | undefined][] {
  type Use = [Issue["path"], string | undefined];
  return [
    ...Object.entries({ consequence, doesNot }).flatMap(([key, text]) =>
      [...text.matchAll(placeholder)].map(([, path]): Use => [[key], path?.trim()]),
    ),
    ...requires.flatMap(({ field, other }, index) =>
      [field, other].map((path): Use => [["requires", index], path]),
    ),
    ...identity.map((path, index): Use => [["identity", index], path]),
    ...Object.entries(fields).flatMap(([key, field]) =>
      [field.currency, field.before, field.size, field.while?.other].map((path): Use => [
        ["fields", key],
        path,
      ]),
    ),
  ];
}

export function inconsistencies(definition: Definition): Issue[] {
  const fields = fieldsOf(definition, () => true);
  const labels = fieldsOf(definition, ({ change }) => change === "label");
  const secrets = fieldsOf(definition, ({ secret }) => secret);
  const lenient = fieldsOf(definition, ({ change }) => change && change !== "material");
  const issues = [
    ...fields.map(([path, field]) => {
      const outer = lenient.find(([other]) => other !== path && isWithin(path, other));
      const message = outer && `This lies inside ${outer[0]}, which is not material`;
      return problemWith(path, field) ?? { path: ["fields", path], message };
    }),
    ...uses(definition).map(([path, used = ""]) => {
      const inSentence = path[0] === "consequence" || path[0] === "doesNot";
      const message = labels.some(([label]) => overlaps(used, label))
        ? `${used} is a label, which the approval does not cover, so nothing may rely on it`
        : inSentence &&
          secrets.some(([secret]) => isWithin(used, secret)) &&
          `${used} is secret, so no sentence may show it`;
      return { path, message };
    }),
  ];
  return issues.flatMap(({ path, message }) => (message ? [{ path, message }] : []));
}
