import { fieldsOf, type Definition, type Field } from "@/lib/gate/action-type";
import { currencyOf } from "@/lib/gate/money";
import { isWithin } from "@/lib/gate/path";
import { placeholder } from "@/lib/gate/sentence";

interface Issue {
  path: (string | number)[];
  message: string;
}

const overlaps = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** Settings that would be ignored, or that would promise the reviewer something untrue. */
function problemWith(path: string, field: Field): string | undefined {
  const { show, currency, minorUnits, total, before, size, narrow, secret, change } = field;
  const isMoney = show === "money" || total !== undefined;
  const problems: [unknown, string][] = [
    [change === "recheck" && !field.within && !field.while, "A recheck needs within or while"],
    [
      change !== "recheck" && (field.within ?? field.while),
      "within and while go with change: recheck",
    ],
    [show === "money" && !currency, "Money needs a currency"],
    [currency && !isMoney, "currency goes with show: money, or with a table's total"],
    [
      currency && !currency.includes(".") && !currencyOf(field, {}),
      "This is not a currency's ISO code",
    ],
    [minorUnits && !currency, "minorUnits needs a currency"],
    [total && show !== "table", "total goes with show: table"],
    [size && show !== "audience", "size goes with show: audience"],
    [(narrow ?? before) && !path.startsWith("params."), "narrow and before are for params"],
    [
      narrow && (secret ?? (change && change !== "material")),
      "Only a material field that is not secret can be narrowed",
    ],
    [field.destination && change === "label", "A destination cannot be a label"],
  ];
  return problems.find(([holds]) => holds)?.[1];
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
      const message =
        problemWith(path, field) ??
        (outer && `This lies inside ${outer[0]}, which is not material`);
      return { path: ["fields", path], message };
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
