import { pursue, type Agent } from "./pursue";

/** This agent never touches the shop. A connector reads the order and makes the refund. */
export const returnsAgent: Agent = async (countersign, _shop, say) => {
  await pursue(say, {
    name: "Return 1342",
    tool: countersign.connector<{ amount: string; currency: string }>("returns.refund", {
      target: () => ({ type: "order", id: "1342" }),
    }),
    params: { amount: "64.00", currency: "USD" },
    options: {
      key: "return-77/refund",
      onBehalfOf: "customer-3318",
      note: "The kettle came back within 14 days, so this refunds all of it.",
      uncertainty: "The box had been opened.",
      evidence: [{ title: "Warehouse record", text: "One copper kettle, unused. Box opened." }],
    },
    revision: { change: { amount: "59.50" }, note: "This leaves out the delivery charge." },
  });
};
