import { unstable_rethrow } from "next/navigation";
import type { z } from "zod";
import type { Role } from "@/lib/gate/authority";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { Fault, isFault } from "@/lib/platform/fault";
import { failedSeeLog } from "@/lib/platform/log";
import { parse } from "@/lib/platform/parse";
import { runtime } from "@/lib/platform/runtime";
import { currentViewer } from "./viewer";

export type Result<Value> =
  { ok: true; value: Value } | { ok: false; code: string; message: string };

/** A server action that anyone may call, signed in or not. No exception reaches the browser. */
export function openAction<Schema extends z.ZodType, Value>(
  input: Schema,
  run: (input: z.output<Schema>) => Promise<Value>,
): (input: z.input<Schema>) => Promise<Result<Value>> {
  return (raw) => resultOf(() => run(parse(input, raw)));
}

/** A server action says who may call it, what it takes, and the one thing that it does. */
export function action<Schema extends z.ZodType, Value>(
  { role, input }: { role: Role | Role[]; input: Schema },
  run: (viewer: Viewer, input: z.output<Schema>) => Promise<Value>,
): (input: z.input<Schema>) => Promise<Result<Value>> {
  return (raw) =>
    resultOf(async () => {
      const viewer = await currentViewer();
      if (!viewer)
        throw new Fault("unauthorized", "You are signed out. Reload the page to sign in.");
      requireRole(viewer, ...[role].flat());
      return run(viewer, parse(input, raw));
    });
}

async function resultOf<Value>(run: () => Promise<Value>): Promise<Result<Value>> {
  try {
    return { ok: true, value: await run() };
  } catch (error) {
    unstable_rethrow(error);
    if (isFault(error)) return { ok: false, code: error.code, message: error.message };
    runtime().log.error({ err: error }, "A server action failed");
    const message = `${failedSeeLog()} Reload to see what was saved.`;
    return { ok: false, code: "internal", message };
  }
}
