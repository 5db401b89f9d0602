import type { RuleSummary } from "@/lib/policy/rule-summary";
import { counted } from "../ui/words";

export const usesInWords = ({ effect, uses }: RuleSummary): string =>
  counted(uses, effect === "deny" ? "denial" : "use");
