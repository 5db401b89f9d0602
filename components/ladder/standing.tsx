import { TrendingDown, TrendingUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Regression } from "@/lib/insights/ladder/level";
import type { RungRow } from "@/lib/insights/ladder/list";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { RuleLink } from "./level";

/** Both hold when fresh evidence has earned back a rule that still awaits its owner. */
export function StandingTags({ ready, regressions }: RungRow): ReactNode {
  return (
    <span className="flex flex-wrap gap-1.5 empty:hidden">
      {ready && (
        <Tag tone="good">
          <TrendingUp aria-hidden /> Ready to graduate
        </Tag>
      )}
      {regressions.length > 0 && (
        <Tag tone="warn">
          <TrendingDown aria-hidden /> Regressed
        </Tag>
      )}
    </span>
  );
}

export function WhyRegressed({ rule, why, shownBy }: Regression): ReactNode {
  return (
    <p>
      <RuleLink name={rule} /> no longer allows it, because <Text>{why}</Text>.{" "}
      {shownBy && (
        <Link href={`/proposals/${shownBy}`} prefetch={false} className="link">
          See the proposal that showed it
        </Link>
      )}
    </p>
  );
}
