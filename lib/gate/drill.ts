import { undescribed, type ActionType } from "./action-type";
import type { AgentStanding } from "./authority";
import type { Refusal } from "./verdict";

export const drillAudience = "countersign:drill";

/** Built in, and known only to the drill's own destination. */
export const drillType: ActionType = {
  ...undescribed("countersign.drill"),
  consequence: "Count one effect at a drill's own destination.",
  audience: drillAudience,
  reviewWithin: "5m",
  grantFor: "5m",
};

/** A drill's agent is under no rule or route, so it may propose nothing else. Nor may another agent pose as one. */
export function outsideDrill({ drill = false }: AgentStanding, type: string): Refusal | undefined {
  if (drill === (type === drillType.type)) return undefined;
  return {
    code: "out_of_scope",
    message: `${drillType.type} is for \`countersign drill\` alone, whose agent proposes nothing else. Use another type or key.`,
  };
}
