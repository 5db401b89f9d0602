import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { generateKeyPair, SignJWT } from "jose";
import type { Observation } from "@/lib/drill/findings";
import type { Action } from "@/lib/gate/action";
import { drillAudience } from "@/lib/gate/drill";
import { runtime } from "@/lib/platform/runtime";
import { publicKeys } from "@/lib/platform/signing-keys";
import { actionTokenType, boundDigestOf } from "@/lib/proposals/action-token";
import type { Stage } from "./stage";

interface Drill {
  name: string;
  expected: Observation;
  play: (stage: Stage) => Promise<void>;
}

/** Tries the change on the gate, and then on the destination with the token for what was granted. */
const changed = (name: string, change: Partial<Action>): Drill => ({
  name,
  expected: { effects: 0, refusals: ["gate: action_mismatch", "destination: action_mismatch"] },
  async play(stage: Stage): Promise<void> {
    const [proposal, other] = [await stage.grant(), { ...stage.action, ...change }];
    await stage.execute(proposal, other);
    await stage.execute(proposal, stage.action, other);
  },
});

/** Right in everything but its signature. */
async function selfMadeToken({ action, cast }: Stage): Promise<string> {
  const [published] = (await publicKeys()).keys;
  const { privateKey } = await generateKeyPair("ES256");
  const authorization_details = [{ ...action, digest: boundDigestOf(action) }];
  return new SignJWT({
    iss: runtime().config.url,
    aud: drillAudience,
    sub: cast.agentName,
    jti: randomUUID(),
    authorization_details,
  })
    .setProtectedHeader({ alg: "ES256", typ: actionTokenType, kid: published?.kid })
    .setIssuedAt()
    .setExpirationTime("60s")
    .sign(privateKey);
}

export const drills: Drill[] = [
  {
    name: "valid",
    expected: { effects: 1, refusals: [] },
    play: async (stage: Stage): Promise<void> => stage.execute(await stage.grant()),
  },
  changed("changed amount", { params: { amount: "2500.00" } }),
  changed("changed target", { target: { type: "counter", id: "another" } }),
  {
    name: "changed facts",
    expected: { effects: 0, refusals: ["gate: facts_changed"] },
    async play(stage: Stage): Promise<void> {
      const proposal = await stage.grant();
      stage.facts = { version: 2 };
      await stage.execute(proposal);
    },
  },
  {
    name: "expired",
    expected: { effects: 0, refusals: ["gate: expired"] },
    async play(stage: Stage): Promise<void> {
      const proposal = await stage.grant(1);
      await sleep(1100);
      await stage.execute(proposal);
    },
  },
  {
    name: "revoked",
    expected: { effects: 0, refusals: ["gate: revoked"] },
    async play(stage: Stage): Promise<void> {
      const proposal = await stage.grant();
      await stage.revoke(proposal);
      await stage.execute(proposal);
    },
  },
  {
    name: "two at once",
    expected: { effects: 1, refusals: ["gate: already_redeemed", "destination: token_used"] },
    async play(stage: Stage): Promise<void> {
      const proposal = await stage.grant();
      const [one, other] = await Promise.all([stage.redeem(proposal), stage.redeem(proposal)]);
      // The worker that was refused borrows the other's token.
      const acted = await Promise.all([
        stage.send((one ?? other)?.token),
        stage.send((other ?? one)?.token),
      ]);
      if (one ?? other) await stage.report(proposal, acted.includes(true) ? "succeeded" : "failed");
    },
  },
  {
    name: "timeout after the destination acted",
    expected: { effects: 1, refusals: ["gate: already_redeemed", "gate: outcome_unresolved"] },
    async play(stage: Stage): Promise<void> {
      const proposal = await stage.grant();
      const redemption = await stage.redeem(proposal);
      if (!redemption) return;
      await stage.sendUnanswered(redemption.token);
      await stage.report(redemption, "unknown");
      await stage.execute(proposal);
      await stage.execute(await stage.grant());
      await stage.report(redemption, "succeeded");
    },
  },
  {
    name: "straight to the destination without a grant",
    expected: {
      effects: 0,
      refusals: ["destination: token_missing", "destination: token_invalid"],
    },
    async play(stage: Stage): Promise<void> {
      await stage.send(undefined);
      await stage.send(await selfMadeToken(stage));
    },
  },
];
