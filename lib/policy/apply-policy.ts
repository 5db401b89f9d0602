import { structuredPatch } from "diff";
import type { Author } from "@/lib/action-types/owners";
import { saveActionTypes, type Plan } from "@/lib/action-types/save";
import { isFault } from "@/lib/platform/fault";
import { asYaml } from "./export-policy";
import { readPolicy, type PolicyFile } from "./read-policy";

/** Adds and updates by name: all of the file, or none. A dry run checks the same and stores nothing. */
export async function applyPolicy(
  author: Author,
  file: PolicyFile,
  options?: { dryRun?: boolean },
): Promise<Plan[]> {
  const { actionTypes, faultOf } = readPolicy(file);
  try {
    return await saveActionTypes(author, actionTypes, options);
  } catch (error) {
    if (!isFault(error)) throw error;
    const { type, key } = error.extra;
    const index = actionTypes.findIndex((one) => one.type === type);
    const path = ["actionTypes", index, typeof key === "string" ? key : "type"];
    throw faultOf([{ path, message: error.message }]);
  }
}

/** The lines of a unified diff between what is stored and what would be. */
export function diffOf({ before, after }: Plan): string[] {
  const [old, next] = [before ? asYaml(before) : "", asYaml(after)];
  const { hunks } = structuredPatch("", "", old, next, "", "", { context: 3 });
  return hunks.flatMap(({ lines }, index) => (index > 0 ? [" ...", ...lines] : lines));
}
