import type { Scope } from "@/lib/gate/scope";
import type { Sheet } from "@/lib/packet/sheet";

const parsed = new WeakMap<Sheet, Scope>();

/** The values that a sheet's rows refer to, parsed once however many components ask. */
export function scopeOfSheet(sheet: Sheet): Scope {
  const scope = parsed.get(sheet) ?? (JSON.parse(sheet.json) as Scope);
  parsed.set(sheet, scope);
  return scope;
}
