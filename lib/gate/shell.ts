import { fieldsOf, type Definition } from "./action-type";
import { isObject, type Json } from "./json";
import { valueAt } from "./path";
import type { Scope } from "./scope";

/** Quotes are no excuse for these, since `sh -c "a && b"` hands them to another shell. */
const joiners = /[;&|<>`$\\\p{Cc}\p{Zl}\p{Zp}]/u;
const quoted = /"[^"]*"|'[^']*'/g;
const groupers = /[(){}"']/;
const commandKey = /^(shell_?)?(commands?|cmd|script|argv)(_?line)?$/i;
const argumentsKey = /^(args|arguments)$/i;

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

/** The keys of an object that hold a command, or the arguments of one beside them. */
function commandKeysOf(holder: object): string[] {
  const keys = Object.keys(holder);
  const commands = keys.filter((key) => commandKey.test(key));
  return commands.length > 0 ? [...commands, ...keys.filter((key) => argumentsKey.test(key))] : [];
}

function compoundWithin(holder: Json, path: string): string | undefined {
  if (typeof holder !== "object" || holder === null) return undefined;
  const commands = commandKeysOf(holder);
  for (const [key, value] of Object.entries(holder)) {
    const inner = `${path}.${key.slice(0, 100)}`;
    const isText = typeof value === "string" || (Array.isArray(value) && !value.every(isObject));
    if (isText && commands.includes(key) && !isSimple(value)) return inner;
    const found = compoundWithin(value, inner);
    if (found) return found;
  }
  return undefined;
}

/** The first command, by its type's word or by its key, that is a chain, a substitution or a redirection. */
export function compoundCommandIn(type: Definition, scope: Scope): string | undefined {
  const declared = fieldsOf(type, ({ show }) => show === "command").map(([path]) => path);
  return (
    declared.find((path) => !isSimple(valueAt(scope, path) ?? "")) ??
    compoundWithin(scope.params, "params")
  );
}
