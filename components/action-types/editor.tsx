"use client";

import { useRouter } from "next/navigation";
import { useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { saveDraftAction } from "@/app/(signed-in)/actions/actions";
import type { Preview } from "@/app/(signed-in)/actions/preview";
import type { Mistake } from "@/lib/action-types/mistakes";
import type { OpenedType } from "@/lib/policy/open-action-type";
import { actionPaths, KnownPaths } from "../conditions/path-input";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { Form, Submit } from "../ui/form";
import { Notice, Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { counted } from "../ui/words";
import { DraftForm } from "./draft-form";
import { EditorHeader, SavedBy } from "./editor-header";
import { editorUrl } from "./editor-url";
import { PreviewPane } from "./preview-pane";
import { useKeptDraft, type Work } from "./use-kept-draft";
import { usePreview } from "./use-preview";

interface Props {
  opened: OpenedType;
  preview: Preview;
  viewerId: string;
}

/** Starts afresh in the browser, which alone knows of unsaved work. */
export function Editor(props: Props): ReactNode {
  const isLive = useHydrated() && props.opened.editable;
  return <Workbench key={String(isLive)} {...props} isLive={isLive} />;
}

function Workbench({
  opened,
  preview: first,
  viewerId,
  isLive,
}: Props & { isLive: boolean }): ReactNode {
  const { type } = opened.draft;
  const router = useRouter();
  const toast = useToast();
  const form = useRef<HTMLFormElement>(null);
  const { run, busy, problem } = useAction();
  const [work, setWork] = useKeptDraft(isLive ? `action-type ${viewerId} ${type}` : undefined);
  const { draft, basedOn } = work ?? { draft: opened.draft, basedOn: opened.version };
  const preview = usePreview(draft, first);
  const [discarded, setDiscarded] = useState<Work>();
  const [attempt, setAttempt] = useState<{ work: Work; mistakes?: Mistake[] }>();
  // A refusal is about the work that was sent, and goes when that is edited.
  const wasSent = work !== undefined && attempt?.work === work;
  const refusals = wasSent ? attempt.mistakes : undefined;
  const mistakes = refusals ?? preview.mistakes;
  const newer = opened.versions.find(({ version }) => isLive && version > basedOn);
  const paths = [
    ...(draft.fields ?? []).map(({ path }) => path).filter(Boolean),
    ...(preview.packet?.paths ?? []),
    ...actionPaths,
  ];

  function showMistakes(sent: Work, found: Mistake[]): void {
    flushSync(() => setAttempt({ work: sent, mistakes: found }));
    const control = form.current?.querySelector<HTMLElement>("[aria-invalid]");
    control?.closest("details")?.setAttribute("open", "");
    control?.focus();
  }

  async function send(sent: Work): ReturnType<typeof saveDraftAction> {
    const result = await saveDraftAction(sent);
    if (!result.ok && result.code === "conflict") router.refresh();
    if (result.ok && "mistakes" in result.value) showMistakes(sent, result.value.mistakes);
    return result;
  }

  function save(): void {
    if (busy) return;
    const sent = { draft, basedOn };
    setWork(sent);
    setAttempt({ work: sent });
    run(
      () => send(sent),
      (result) => {
        if ("mistakes" in result) return;
        const { change, version } = result.value;
        toast(
          change === "unchanged"
            ? `Nothing has changed since version ${version}.`
            : `Saved version ${version}. New proposals use it.`,
        );
        setWork(undefined);
        setDiscarded(undefined);
        if (type) router.refresh();
        else router.replace(editorUrl(draft.type));
      },
    );
  }

  function discard(): void {
    setDiscarded(work);
    setWork(undefined);
  }

  return (
    <div className="relative grid min-w-0 flex-1 grid-cols-1 content-start overflow-y-auto xl:grid-cols-2 xl:grid-rows-1 xl:overflow-hidden">
      <Form
        ref={form}
        aria-label="Action type"
        onSend={save}
        className="relative flex min-w-0 scroll-pb-32 flex-col xl:overflow-y-auto"
      >
        <div className="grid flex-1 grid-cols-1 content-start gap-5 p-4 md:px-9 md:py-6">
          <EditorHeader opened={opened} />
          <fieldset
            disabled={!isLive}
            className="grid min-w-0 grid-cols-1 gap-5 **:aria-invalid:border-bad [&_:is(input,select,textarea):disabled]:bg-page"
          >
            <KnownPaths value={[...new Set(paths)]}>
              <DraftForm
                value={draft}
                mistakes={mistakes}
                // What is typed while saving would be replaced by the saved version.
                onChange={(next) => busy || setWork({ draft: next, basedOn })}
                owners={opened.owners}
                isNew={!type}
              />
            </KnownPaths>
          </fieldset>
        </div>
        {opened.editable && (
          <footer className="sticky bottom-0 grid grid-cols-1 gap-2 border-t bg-card px-4 py-3 md:px-9">
            {newer ? (
              <Notice tone="warn" role="alert">
                <p>
                  While you were editing, version {newer.version} was <SavedBy {...newer} />. Your
                  draft is still here.
                </p>
                <div className="mt-1 flex flex-wrap items-center gap-x-3 gap-y-1">
                  <a
                    href={editorUrl(type, newer.version)}
                    target="_blank"
                    rel="noreferrer"
                    className="link"
                  >
                    See it in a new tab
                  </a>
                  <Button small onClick={() => setWork({ draft, basedOn: newer.version })}>
                    Keep my draft instead
                  </Button>
                </div>
              </Notice>
            ) : (
              <Problem>
                {refusals
                  ? `Not saved: ${counted(refusals.length, "thing")} to fix. ${refusals[0]?.message ?? ""}`
                  : wasSent && !busy
                    ? problem
                    : undefined}
              </Problem>
            )}
            <div className="flex flex-wrap items-center gap-2">
              <a href="#preview" className="mr-auto link xl:hidden">
                Preview
              </a>
              <p className="mr-auto hidden text-sm text-soft xl:block">
                {work ? "Not saved yet." : "Open proposals keep their version."}
              </p>
              {(work ?? discarded) && (
                <Button onClick={work ? discard : () => setWork(discarded)}>
                  {work ? "Discard changes" : "Undo discard"}
                </Button>
              )}
              <Submit busy={busy} className="min-w-20">
                Save
              </Submit>
            </div>
          </footer>
        )}
      </Form>
      <PreviewPane {...preview} />
    </div>
  );
}
