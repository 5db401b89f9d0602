import { createLocalJWKSet, jwtVerify } from "jose";
import { hour, later } from "@/lib/gate/clocks";
import { databaseTime } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { publicKeys } from "@/lib/platform/signing-keys";
import { actionTokenType } from "./action-token";

export const tokenUsePath = "/tokens/use";

/** Notes that a destination is taking this token, and says if none has before. It takes no key: the token is the proof. */
export async function noteTokenUse(token: string): Promise<boolean> {
  const [keys, now] = await Promise.all([publicKeys(), databaseTime()]);
  const checks = { typ: actionTokenType, currentDate: now };
  const { payload } = await jwtVerify(token, createLocalJWKSet(keys), checks).catch(() => {
    throw new Fault(
      "unauthorized",
      "This is no action token, or it has expired, or its key has been withdrawn.",
    );
  });
  // A restore forgets which tokens were taken after the backup.
  const restoredAt = { gte: new Date((payload.iat ?? 0) * 1000) };
  if (await runtime().db.restore.count({ where: { restoredAt } })) return false;
  // Kept far longer than the token lasts, since another clock clears these rows away.
  const data = { key: `token ${String(payload.jti)}`, expire: later(now, hour).getTime() };
  const { count } = await runtime().db.throttle.createMany({ data, skipDuplicates: true });
  return count === 1;
}
