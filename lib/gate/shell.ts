import { fieldsOf, type Definition } from "./action-type";
import { isObject, type Json } from "./json";
import { valueAt } from "./path";
import type { Scope } from "./scope";

/** Quotes are no excuse for these, since `sh -c "a && b"` hands them to another shell. */
const joiners = /[;&|<>`$\\\p{Cc}\p{Zl}\p{Zp}]/u;
const quoted = /"[^"]*"|'[^']*'/g;
const groupers = /[(){}"']/;
const commandKey = /^(shell_?)?(commands?|cmd|script|argv)(_?line)?$/i;

/** A line for a shell, or a list of a program and its arguments. */
function isSimple(command: Json): boolean {
  if (Array.isArray(command)) {
    return command.every((word) => typeof word !== "object" && !joiners.test(String(word)));
  }
  return (
    typeof command === "string" &&
    !joiners.test(command) &&
    !groupers.test(command.replace(quoted, ""))
  );
}

/** The first command that is a chain, a substitution or a redirection. */
export function compoundCommandIn(type: Definition, scope: Scope): string | undefined {
  const declared = fieldsOf(type, ({ show }) => show === "command").map(([path]) => path);

  // A field that nobody has described is a command if its key says so.
  function within(value: Json, path: string, key: string): string | undefined {
    if (commandKey.test(key) && !type.fields?.[path]?.show && !isObject(value)) {
      const listsObjects = Array.isArray(value) && value.every(isObject);
      if (typeof value === "string" || (Array.isArray(value) && !listsObjects)) {
        return isSimple(value) ? undefined : path;
      }
    }
    if (typeof value !== "object" || value === null) return undefined;
    for (const [next, inner] of Object.entries(value)) {
      const found = within(inner, `${path}.${next.slice(0, 100)}`, next);
      if (found) return found;
    }
    return undefined;
  }
  return (
    declared.find((path) => !isSimple(valueAt(scope, path) ?? "")) ??
    within(scope.params, "params", "")
  );
}
