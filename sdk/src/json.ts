import { CountersignError } from "./error.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

const maxDepth = 64;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * A deep copy that JSON carries unchanged. Whatever JSON would alter is refused by its path, since
 * two different actions could otherwise look alike. A property that is `undefined` is absent.
 */
export function exactObject(value: unknown, name: string): JsonObject {
  const copied = copy(value, name, [], (original) => original);
  if (!isObject(copied)) throw notJson(name, "is not an object. Pass one with named fields");
  return copied;
}

/** As strict, except that a value with `toJSON`, such as a Date, may choose its own form. */
export function recordable(value: unknown, name: string): Json {
  return copy(value, name, [], (original) => (hasToJson(original) ? original.toJSON() : original));
}

function copy(
  original: unknown,
  path: string,
  parents: object[],
  convert: (original: unknown) => unknown,
): Json {
  const value = convert(original);
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return exactNumber(value, path);
  if (value === undefined) throw notJson(path, "is undefined. Use null, or leave it out");
  if (typeof value !== "object") throw notJson(path, `is a ${typeof value}. Use a string`);
  if (parents.includes(value)) throw notJson(path, "is circular. Pass a copy without the cycle");
  if (parents.length >= maxDepth)
    throw notJson(path, `is over ${maxDepth} levels deep. Flatten it`);

  const lineage = [...parents, value];
  if (Array.isArray(value)) {
    // Unlike `map`, `Array.from` visits the holes of a sparse list.
    return Array.from(value, (item, index) => copy(item, `${path}[${index}]`, lineage, convert));
  }
  return Object.fromEntries(
    plainEntries(value, path)
      .filter(([, field]) => field !== undefined)
      .map(([key, field]) => [key, copy(field, `${path}.${key}`, lineage, convert)]),
  );
}

function exactNumber(value: number, path: string): number {
  if (!Number.isFinite(value)) throw notJson(path, `is ${value}. Use a finite number or null`);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw notJson(path, "is too large for a number to hold exactly. Use a string");
  }
  // JSON has one zero, and the tool gets the zero that the reviewer saw.
  return value === 0 ? 0 : value;
}

function plainEntries(value: object, path: string): [string, unknown][] {
  // By the length of the chain, since another realm has another Object.prototype.
  const prototype = Reflect.getPrototypeOf(value);
  if (prototype && Reflect.getPrototypeOf(prototype)) {
    const advice = value instanceof Date ? "its toISOString()" : "plain objects, lists and strings";
    throw notJson(path, `is an instance of ${prototype.constructor.name}. Use ${advice}`);
  }
  if (Object.getOwnPropertySymbols(value).length > 0) {
    throw notJson(path, "has a symbol for a key. Use strings");
  }
  return Object.entries(value);
}

function hasToJson(value: unknown): value is { toJSON: () => unknown } {
  return isObject(value) && typeof value.toJSON === "function";
}

function notJson(path: string, problem: string): CountersignError {
  return new CountersignError("not_json", `${path} ${problem}.`);
}
