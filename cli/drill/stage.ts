import { randomUUID } from "node:crypto";
import { Countersign, CountersignError, type Proposal, type Redemption } from "@countersign/sdk";
import type { Cast } from "@/lib/drill/cast";
import type { Action, Facts } from "@/lib/gate/action";
import { drillType } from "@/lib/gate/drill";
import { runtime } from "@/lib/platform/runtime";
import { decide } from "@/lib/proposals/decide";
import type { Destination } from "./destination";

const patienceMilliseconds = 30_000;

/** The moves of one drill. Its agent has no guard, so that only the service and the destination stop it. */
export class Stage {
  readonly refusals: string[] = [];
  /** On a target of its own, so that no drill stands in another's way. */
  readonly action: Action = {
    type: drillType.type,
    environment: "drill",
    target: { type: "counter", id: randomUUID() },
    params: { amount: "25.00" },
  };
  facts: Facts = { version: 1 };
  private readonly api: Countersign;

  constructor(
    readonly cast: Cast,
    private readonly destination: Destination,
  ) {
    this.api = new Countersign({ url: runtime().config.url, key: cast.key });
  }

  /** Proposes the action anew, and has the reviewer approve it. */
  async grant(grantSeconds?: number): Promise<Proposal> {
    const { action, facts } = this;
    const proposal = await this.api.propose({ action, facts, key: randomUUID() });
    const { id, digest } = proposal;
    await decide(this.cast.reviewer, { id, digest, kind: "approve", grantSeconds });
    return proposal;
  }

  async revoke({ id, digest }: Proposal): Promise<void> {
    await decide(this.cast.reviewer, { id, digest, kind: "revoke" });
  }

  async redeem({ id }: Proposal, action = this.action): Promise<Redemption | undefined> {
    try {
      return await this.api.redeem(id, { attempt: randomUUID(), action, facts: this.facts });
    } catch (error) {
      if (!(error instanceof CountersignError && error.status === 409)) throw error;
      this.refusals.push(`gate: ${error.code}`);
      return undefined;
    }
  }

  /** Whether the destination acted. */
  async send(
    token: string | undefined,
    action = this.action,
    path = "/",
    signal?: AbortSignal,
  ): Promise<boolean> {
    const reply = await fetch(this.destination.url + path, {
      method: "POST",
      headers: token ? { "countersign-token": token } : {},
      body: JSON.stringify(action),
      signal: signal ?? AbortSignal.timeout(patienceMilliseconds),
    });
    if (!reply.ok) this.refusals.push(`destination: ${await reply.text()}`);
    return reply.ok;
  }

  /** Sends a request that the destination acts on and never answers, and gives up waiting. */
  async sendUnanswered(token: string | undefined): Promise<void> {
    const waiting = new AbortController();
    await Promise.race([
      this.destination.fallsSilent(),
      this.send(token, this.action, "/silent", waiting.signal),
    ]);
    waiting.abort();
  }

  async report(
    { id }: Proposal | Redemption,
    status: "succeeded" | "failed" | "unknown",
  ): Promise<void> {
    await this.api.report(id, { status });
  }

  /** Presents one action to the gate and, if that lets it through, sends one to the destination. */
  async execute(proposal: Proposal, presented = this.action, sent = presented): Promise<void> {
    const redemption = await this.redeem(proposal, presented);
    if (!redemption) return;
    await this.report(
      redemption,
      (await this.send(redemption.token, sent)) ? "succeeded" : "failed",
    );
  }
}
