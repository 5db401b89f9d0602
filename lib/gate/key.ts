import { hash } from "node:crypto";
import { canonical } from "./json";

/** A short, storable name for a list of values, which does not spell them out. */
export function keyOf(...parts: unknown[]): string {
  return hash("sha256", canonical(parts), "base64url");
}

const paramsKeys = new WeakMap<object, string>();

/** Several keys cover the params, which can be large, so those are put in order only once. */
export function paramsKeyOf(params: object): string {
  const key = paramsKeys.get(params) ?? keyOf(params);
  paramsKeys.set(params, key);
  return key;
}
