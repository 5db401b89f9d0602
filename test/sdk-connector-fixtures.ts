import { setTimeout as sleep } from "node:timers/promises";
import { startShop } from "@/examples/shop/server";
import { dispatchDue, dispatchesDone } from "@/lib/connectors/dispatch";
import { writeConnector } from "./connector-fixtures";
import { frontOf } from "./destinations";

/** Fixtures to add to any `test`. `front` is the shop's door, and with it the dispatch job runs. */
export const withConnectors = {
  shop: async ({ agent: _ }, use) => {
    const shop = await startShop();
    await use(shop);
    await shop.close();
  },
  front: async ({ shop }, use) => {
    const front = await frontOf(shop);
    let running = true;
    const job = (async () => {
      for (; running; await sleep(25)) await dispatchDue();
    })();
    await use(front);
    running = false;
    await job;
    front.close();
    await dispatchesDone();
  },
  /** Has a connector answer any action of a type by refunding order 1234. */
  takeOver: ({ front }, use) =>
    use((type: string, target?: string, environment?: string) =>
      writeConnector(front, {
        ...{ type, target, environment, facts: undefined, version: undefined },
        run: {
          path: "/refunds",
          body: {
            order: "1234",
            amount: "25.00",
            currency: "USD",
            params: "{params}",
            ...(target && { target: "{target.id}" }),
          },
        },
      }),
    ),
};
