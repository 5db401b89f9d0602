"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { reviewRuleAction, setRuleEnabledAction } from "@/app/(signed-in)/rules/actions";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import { useToast } from "../shell/toasts";
import { Button, ButtonLink } from "../ui/button";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { editRuleUrl, rungOf } from "./rule-url";

/** A review is offered when one is called for or, with `earlyReview`, before that too. */
export function RuleControls({
  name,
  effect,
  state,
  regression,
  earlyReview = false,
}: Pick<RuleSummary, "name" | "effect" | "state" | "regression"> & {
  earlyReview?: boolean;
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  const own = { small: true, disabled: !useHydrated(), "aria-disabled": busy || undefined };
  const done = (message: string) => (): void => {
    toast(message);
    router.refresh();
  };

  const restarts = state === "stopped" || state === "overdue";
  const isWanted = restarts || state === "due";
  // No review gives back what a severe incident has undone.
  const isUnearned = regression?.earned && regression.cause === "incident";
  const rung = isUnearned && rungOf(regression);
  const mayReview =
    isWanted || ((earlyReview || regression) && state === "live" && effect === "allow");
  const review = (): void =>
    run(
      () => reviewRuleAction({ name }),
      done(`Reviewed ${name}.${restarts ? " It allows again." : ""}`),
    );

  const enabled = state === "disabled";
  const grants = effect === "allow" ? " Its unused grants are revoked." : "";
  const toggle = (): void =>
    run(
      () => setRuleEnabledAction({ name, enabled }),
      done(enabled ? `Enabled ${name}.` : `Disabled ${name}.${grants}`),
    );

  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap gap-2">
        {rung && (
          <ButtonLink small look="primary" href={rung} prefetch={false}>
            Earn it again
          </ButtonLink>
        )}
        {mayReview && !isUnearned && (
          <Button {...own} look={isWanted ? "primary" : "plain"} onClick={review}>
            Confirm review{restarts && " and restart"}
          </Button>
        )}
        <ButtonLink small href={editRuleUrl(name)} prefetch={false}>
          Edit
        </ButtonLink>
        <Button {...own} onClick={toggle}>
          {enabled ? "Enable" : "Disable"}
        </Button>
      </div>
      <Problem>{problem}</Problem>
    </div>
  );
}
