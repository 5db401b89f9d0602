import Big from "big.js";
import type { Spent, Window } from "./budget";
import { day, holdSeconds, later } from "./clocks";
import { isSettled, type Proposal } from "./proposal";
import { noStrikes } from "./rule";
import type { Allowance } from "./ruling";
import type { Inquiry, Track } from "./track";

export type Past = Pick<
  Proposal,
  | "id"
  | "agentId"
  | "createdAt"
  | "endedAt"
  | "status"
  | "mode"
  | "revisesId"
  | "actionKey"
  | "targetKey"
  | "marks"
>;

/** A proposal that a person answered with less than a yes. */
export type Lessened = Pick<
  Proposal,
  "id" | "agentId" | "targetKey" | "blockMarks" | "blockUntil" | "heldKey"
> & { heldUntil: Date };

export interface Approval {
  proposalId: string;
  amount: string;
  at: Date;
}

interface Tally {
  shares: { at: Date; share: Big }[];
  /** How many of them have left the window. */
  gone: number;
  sum: Big;
}

/**
 * The past as it would have been under other rules, told one proposal at a time, oldest first.
 * What those rules allow runs at once and succeeds, and no person ever answers it.
 */
export class Replay {
  private readonly allowed = new Map<string | null, Proposal["mode"]>();
  private readonly done = new Map<string, Date[]>();
  private readonly tallies = new Map<string, Tally>();
  private readonly answers = new Map<string | null, Lessened[]>();
  private readonly approvals = new Map<string, { later: Approval[]; largest?: Big }>();

  constructor(lessened: Lessened[]) {
    for (const one of lessened) {
      for (const key of [one.id, one.heldKey, one.targetKey, ...one.blockMarks]) {
        if (key) (this.answers.get(key) ?? this.answers.set(key, []).get(key))?.push(one);
      }
    }
  }

  /** Takes what people approved under one key, latest first. */
  learn(key: string, approvals: Approval[]): void {
    this.approvals.set(key, { later: approvals });
  }

  isBlocked({ marks, createdAt }: Past): boolean {
    return this.blocksOn(marks, createdAt).some(({ blockMarks }) =>
      blockMarks.every((mark) => marks.includes(mark)),
    );
  }

  trackOf(past: Past, { heldKey, keys, rules }: Inquiry): Track {
    const { createdAt: now, targetKey, marks, revisesId, actionKey } = past;
    const dayBefore = later(now, -day);
    // One effect has one target, so most keys need not be worked out.
    const mayBeHeld = !targetKey || this.answers.has(targetKey);
    // With no prototype it is a plain table, which is much quicker for keys that never repeat.
    const approved = Object.create(null) as Track["approved"];
    for (const key of keys) approved[key] = this.largest(key, now);
    return {
      alreadyDone:
        this.done.get(actionKey)?.findLast((at) => at <= now && at > dayBefore) !== undefined,
      nearRejection: this.blocksOn([targetKey, ...marks], now).length > 0,
      lessened: this.answersOn([mayBeHeld ? heldKey() : null, revisesId], now).length > 0,
      revisedMode: this.allowed.get(revisesId) ?? null,
      approved,
      rules: Object.fromEntries(
        rules.map(({ id, windows }) => [
          id,
          {
            strikes: noStrikes,
            spent: windows.map((window, index) => this.spent(id, index, window)),
          },
        ]),
      ),
    };
  }

  /** Goes on from this proposal: as the rules allowed it, or else as it really went. */
  pass(past: Past, allowance: Allowance | undefined): void {
    const mode = allowance ? (allowance.rule.mode ?? "live") : past.mode;
    const succeeded = isSettled(past.status) && past.status !== "failed";
    const ranAt = allowance ? past.createdAt : succeeded && past.endedAt;
    if (mode === "live" && ranAt) {
      this.done.set(past.actionKey, [...(this.done.get(past.actionKey) ?? []).slice(-9), ranAt]);
    }
    if (!allowance) return;
    this.allowed.set(past.id, mode);
    const share = new Big(allowance.share ?? 0);
    allowance.budgets.forEach((window, index) => {
      const tally = this.tallyOf(allowance.rule.id, index, window);
      tally.shares.push({ at: past.createdAt, share });
      tally.sum = tally.sum.plus(share);
    });
  }

  private answersOn(keys: (string | null)[], now: Date): Lessened[] {
    if (!keys.some((key) => this.answers.has(key))) return [];
    return keys.flatMap(
      (key) =>
        this.answers.get(key)?.filter(({ id, heldUntil }) => {
          const left = heldUntil.getTime() - now.getTime();
          return left > 0 && left <= holdSeconds * 1000 && !this.allowed.has(id);
        }) ?? [],
    );
  }

  private blocksOn(keys: (string | null)[], now: Date): Lessened[] {
    return this.answersOn(keys, now).filter(({ blockUntil }) => blockUntil);
  }

  private largest(key: string, now: Date): string | undefined {
    const known = this.approvals.get(key) ?? { later: [] };
    for (let next; (next = known.later.at(-1)) && next.at <= now; known.later.pop()) {
      if (!this.allowed.has(next.proposalId) && !known.largest?.gte(next.amount))
        known.largest = new Big(next.amount);
    }
    return known.largest?.toFixed();
  }

  private tallyOf(ruleId: string, index: number, { target }: Window): Tally {
    const key = `${ruleId} ${index} ${target ?? ""}`;
    const tally = this.tallies.get(key) ?? { shares: [], gone: 0, sum: new Big(0) };
    this.tallies.set(key, tally);
    return tally;
  }

  private spent(ruleId: string, index: number, window: Window): Spent {
    const tally = this.tallyOf(ruleId, index, window);
    for (let next; (next = tally.shares[tally.gone]) && next.at <= window.since; tally.gone++) {
      tally.sum = tally.sum.minus(next.share);
    }
    return { uses: tally.shares.length - tally.gone, sum: tally.sum.toFixed() };
  }
}
