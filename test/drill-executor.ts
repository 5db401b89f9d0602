// An executor that dies, as by a power cut, just after the shop has acted.
import { Countersign } from "@countersign/sdk";
import { shopClient } from "../examples/shop/client";

const shop = shopClient(process.env.SHOP_URL!);
const refund = new Countersign().guard("billing.refund", {
  leaseSeconds: 1,
  target: ({ order }) => ({ type: "order", id: order }),
  async run(params, { idempotencyKey }) {
    await shop.refund(params, { idempotencyKey });
    process.kill(process.pid, "SIGKILL");
  },
});
await refund({ order: "1234", amount: "25.00", currency: "USD" }, { key: "ticket" });
