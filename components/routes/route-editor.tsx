"use client";

import { useRouter } from "next/navigation";
import { useMemo, useState, type ReactNode } from "react";
import { adviseOnRouteAction, saveRouteAction } from "@/app/(signed-in)/settings/routes/actions";
import type { Mistake } from "@/lib/action-types/mistakes";
import { durationPattern } from "@/lib/gate/clocks";
import { valueAt } from "@/lib/gate/path";
import type { RouteDefinition } from "@/lib/gate/route";
import { describeRoute } from "@/lib/gate/route-words";
import type { OpenedRoute, RouteAdvice } from "@/lib/policy/route-draft";
import { useKeptDraft } from "../action-types/use-kept-draft";
import { actionPaths, KnownPaths } from "../conditions/path-input";
import { keyOf, matchOf, matchWithGaps } from "../rules/editor/draft";
import { ConditionInputs, ReachInputs } from "../rules/editor/match-inputs";
import { useAdvice } from "../rules/editor/use-advice";
import { useToast } from "../shell/toasts";
import { Button, ButtonLink } from "../ui/button";
import { Input } from "../ui/field";
import { LongText } from "../ui/folded";
import { noted, type Editing } from "../ui/mistakes";
import { Problem } from "../ui/notice";
import { Page, Section } from "../ui/page";
import { Part } from "../ui/part";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { counted } from "../ui/words";
import { DeciderInputs } from "./decider-inputs";
import { Flaw } from "./flaw";
import { routesUrl } from "./route-url";

interface Props {
  opened: OpenedRoute;
  advice: RouteAdvice;
}

/** Starts afresh in the browser, which alone knows of unsaved work. */
export function RouteEditor(props: Props): ReactNode {
  const isLive = useHydrated();
  return <Workbench key={String(isLive)} {...props} isLive={isLive} />;
}

function Workbench({ opened, advice: first, isLive }: Props & { isLive: boolean }): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  const [kept, keep] = useKeptDraft<RouteDefinition>(isLive ? opened.keptAs : undefined);
  const { draft, basedOn } = kept ?? { draft: opened.draft, basedOn: opened.version };
  const [refusals, setRefusals] = useState<Mistake[]>();
  const work = useMemo(() => ({ draft, basedOn }), [draft, basedOn]);
  const advice = useAdvice(adviseOnRouteAction, work, first);
  // A field that is still empty is no mistake until the draft is sent.
  const mistakes =
    refusals ?? advice.mistakes.filter(({ path }) => (valueAt(draft, path) ?? "") !== "");

  function change(next: RouteDefinition): void {
    keep({ draft: next, basedOn });
    setRefusals(undefined);
  }

  function save(): void {
    run(
      () => saveRouteAction(work),
      (saved) => {
        if ("mistakes" in saved) {
          setRefusals(saved.mistakes);
          return;
        }
        const { change, name, version } = saved.value;
        toast(
          change === "unchanged"
            ? `Nothing has changed since version ${version}.`
            : `Saved version ${version} of ${name}.`,
        );
        keep(undefined);
        router.push(routesUrl);
        router.refresh();
      },
    );
  }

  return (
    <Page
      title={basedOn > 0 ? draft.name : "New route"}
      lead={
        opened.disabled
          ? "This route stays disabled until you enable it."
          : "It applies at once: pending proposals are routed anew, and unused grants that do not satisfy it are revoked."
      }
    >
      <div className="grid grid-cols-1 items-start gap-x-9 gap-y-6 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <fieldset
          disabled={!isLive}
          className="grid min-w-0 grid-cols-1 gap-5 **:aria-invalid:border-bad"
        >
          <KnownPaths value={[...advice.paths, ...actionPaths]}>
            <RouteForm value={draft} onChange={change} {...{ mistakes, opened }} />
          </KnownPaths>
        </fieldset>
        <div className="top-6 grid grid-cols-1 gap-3 lg:sticky">
          <Section title="In plain words">
            <div className="rounded-xl border bg-page p-4 text-lg font-medium">
              <LongText first={600}>{describeRoute(withGaps(draft), advice.type)}</LongText>
            </div>
          </Section>
          <Flaw>{advice.flaw}</Flaw>
          <Problem>
            {refusals
              ? `${counted(refusals.length, "thing")} to fix first. ${refusals[0]?.message ?? ""}`
              : problem}
          </Problem>
          <div className="flex gap-2">
            {/* Not a form's submit button: Enter in a field must not put half a route in force. */}
            <Button
              look="primary"
              className="min-w-20"
              disabled={!isLive}
              aria-disabled={busy || undefined}
              onClick={save}
            >
              Save
            </Button>
            <ButtonLink href={routesUrl} prefetch={false} onClick={() => keep(undefined)}>
              {kept ? "Discard changes" : "Cancel"}
            </ButtonLink>
          </div>
        </div>
      </div>
    </Page>
  );
}

/** Everything that a policy file can say of a route. */
function RouteForm({
  opened: { choices, version },
  ...draft
}: Editing<RouteDefinition> & { opened: OpenedRoute }): ReactNode {
  const name = keyOf(draft, "name");
  return (
    <>
      {version === 0 && (
        <Input
          label="Name"
          autoComplete="off"
          value={name.value}
          onChange={({ target }) => name.onChange(target.value)}
          {...noted(
            name.mistakes,
            "Packets call it this, as in large-refunds. It cannot be changed later.",
          )}
        />
      )}
      <Part title="Who decides">
        <DeciderInputs {...draft} choices={choices} />
      </Part>
      <Part title="Which actions">
        <ReachInputs {...matchOf(draft)} choices={choices} />
      </Part>
      <Part title="When" lead="All must hold. If one cannot be checked, the route applies.">
        <ConditionInputs {...matchOf(draft)} />
      </Part>
    </>
  );
}

/** For reading back: what has yet to be filled in is a gap, or left out. */
function withGaps(route: RouteDefinition): RouteDefinition {
  const gap = (name?: string): string | undefined => (name === "" ? "…" : name);
  const { team, person, approvals, escalate, remindEvery = "" } = route;
  return {
    ...matchWithGaps(route),
    team: gap(team),
    person: gap(person),
    approvals: Number.isInteger(approvals) ? approvals : undefined,
    remindEvery: durationPattern.test(remindEvery) ? remindEvery : undefined,
    escalate: escalate?.team && durationPattern.test(escalate.after) ? escalate : undefined,
  };
}
