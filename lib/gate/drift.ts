import { fieldsOf, type Definition, type Field } from "./action-type";
import { momentOf, secondsIn } from "./clocks";
import { compare } from "./condition";
import { differences, type Difference } from "./differences";
import type { Json } from "./json";
import { isWithin, valueAt, withValueAt } from "./path";
import { secretMark, secretsIn } from "./secrets";

function mayDiffer(
  field: Field,
  approved: Json | undefined,
  now: Json | undefined,
  scope: unknown,
): boolean {
  if (field.change !== "recheck") return field.change === "label";
  const seconds = secondsIn(field.within);
  const near =
    seconds === undefined || Math.abs(momentOf(now) - momentOf(approved)) <= seconds * 1000;
  return (
    approved !== undefined && near && (!field.while || compare(now, field.while, scope) === true)
  );
}

/**
 * How what is presented at redemption differs from what was approved, apart from labels and from
 * recheck fields whose condition holds. `scope` is what such a condition may refer to.
 */
export function drift<Root>(
  type: Definition,
  approved: Root,
  presented: Root,
  scope: unknown,
): Difference[] {
  const excused = fieldsOf(type, ({ change }) => change)
    .filter(([path, field]) =>
      mayDiffer(field, valueAt(approved, path), valueAt(presented, path), scope),
    )
    .map(([path]) => path);
  const rest = (root: Root): Root =>
    excused.reduce((left, path) => withValueAt(left, path, undefined), root);
  return discreetDifferences(type, rest(approved), rest(presented));
}

/** Differences that say when a secret has changed, and not to what. */
export function discreetDifferences(
  type: Definition,
  before: unknown,
  after: unknown,
): Difference[] {
  const secrets = [before, after]
    .flatMap((side) => secretsIn(type, side))
    .map(({ steps }) => steps.join("."));
  return differences(before, after).map((difference) => {
    const { path } = difference;
    const secret = secrets.some((one) => isWithin(path, one) || isWithin(one, path));
    return secret ? { path, before: secretMark, after: `another ${secretMark}` } : difference;
  });
}
