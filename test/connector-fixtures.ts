import { parse, stringify } from "yaml";
import { startShop } from "@/examples/shop/server";
import { dispatchDue, dispatchesDone } from "@/lib/connectors/dispatch";
import { samples } from "@/lib/connectors/samples";
import { saveConnector } from "@/lib/connectors/save";
import { operator } from "@/lib/platform/audit";
import { credential, frontOf } from "./destinations";
import { test as base, travel } from "./fixtures";

/** Stores a sample connector for the agent `support`, with these keys changed. Gives its id. */
export async function writeConnector({ url }, { basedOn, sample = samples.api, ...changes } = {}) {
  const source = stringify({ ...parse(sample.source), agents: ["support"], url, ...changes });
  const saved = await saveConnector(operator, { source, credential, basedOn });
  if (saved.mistakes) throw new Error(saved.mistakes.map(({ message }) => message).join(" "));
  return saved.id;
}

/** Does what the job would, once. */
export async function dispatch() {
  await dispatchDue();
  await dispatchesDone();
}

export const test = base.extend({
  shop: async ({ agent: _ }, use) => {
    const shop = await startShop();
    await use(shop);
    await shop.close();
  },
  front: async ({ shop }, use) => {
    const front = await frontOf(shop);
    await use(front);
    front.close();
  },
  /** Proposes and approves, and gives the proposal. */
  approved: ({ agent, reviewer }, use) =>
    use(async (request) => {
      const proposal = await agent.propose(request);
      await reviewer.approve(proposal);
      return proposal;
    }),
  /** Moves the database's clock on by so many seconds, and dispatches. */
  after: ({ gate: _ }, use) => {
    let ahead = 0;
    return use(async (seconds) => {
      await travel((ahead += seconds) / 3600);
      await dispatch();
    });
  },
});
