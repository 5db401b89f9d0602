import { randomUUID } from "node:crypto";
import { Countersign } from "@countersign/sdk";
import { acceptSuggestion, recordRollback, setThresholds } from "@/lib/insights/ladder/change-rung";
import { openRung } from "@/lib/insights/ladder/rung";
import { thresholdsInput } from "@/lib/insights/ladder/thresholds";
import { describeType, test as base, travel } from "./fixtures";

export const rungName = { agent: "support", type: "billing.refund", environment: "production" };
export const profile = { model: "model-1", tools: ["refund", "reply"] };
/** Five clean runs bear out 54.9%. */
export const lenient = { runs: 5, cleanPercent: 50 };

export const refundType = {
  ...{ type: "billing.refund", impact: "irreversible", recovery: "Charge it again." },
  fields: { "params.amount": { show: "money", currency: "params.currency", narrow: "lower" } },
};

export const test = base.extend({
  ladder: async ({ agent, reviewer }, use) => {
    let [seconds, order] = [0, 0];
    const wait = (more) => travel((seconds += more) / 3600);
    const request = ({
      amount = "10.00",
      params = {},
      type = rungName.type,
      target = { type: "order", id: String(++order) },
      ...rest
    } = {}) => ({
      action: { type, target, params: { amount, currency: "USD", ...params } },
      ...{ profile, facts: {}, ...rest },
    });
    /** Proposes, and gives what ends the run. Unless told otherwise, the reviewer approves. */
    async function begin({
      answer = "approve",
      form,
      outcome,
      measures,
      by = agent,
      ...call
    } = {}) {
      const asked = request(call);
      const proposal = await by.propose(asked);
      return async () => {
        if (proposal.status === "pending") await reviewer[answer](proposal, form);
        const { grant } = await by.get(proposal);
        if (!grant) return proposal;
        const { facts, profile } = asked;
        await by.redeem({ ...proposal, ...grant }, { facts, profile, attempt: randomUUID() });
        await by.report(proposal, outcome);
        if (measures) await new Countersign(by).measure(proposal.id, measures);
        return proposal;
      };
    }
    /** They share their ten seconds of reading, since moving the clock is slow. */
    async function runs(count, call = {}) {
      const ends = [];
      for (let n = 0; n < count; n++)
        ends.push(await begin(typeof call === "function" ? call(n) : call));
      await wait(10);
      const proposals = [];
      for (const end of ends) proposals.push(await end());
      return proposals;
    }
    const run = async (call?) => (await runs(1, call))[0];
    const open = () => openRung(reviewer, rungName);
    const set = (thresholds) =>
      setThresholds(reviewer, {
        ...rungName,
        thresholds: thresholdsInput.parse({ ...lenient, ...thresholds }),
      });
    const testRollback = () => recordRollback(reviewer, { ...rungName, note: "Charged it again." });
    await use({
      ...{ wait, run, runs, open, set, testRollback },
      ask: (call?, by = agent) => by.propose(request(call)),
      /** All that a suggestion takes, but for the runs. */
      async prepare(type = refundType) {
        await describeType(type);
        await set({});
        await testRollback();
      },
      accept: async () => acceptSuggestion(reviewer, { ...rungName, ...(await open()).suggestion }),
      unmet: async () => (await open()).criteria.flatMap(({ name, met }) => (met ? [] : name)),
    });
  },
});
