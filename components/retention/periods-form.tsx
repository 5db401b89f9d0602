import { useRouter } from "next/navigation";
import { useId, useState, type ReactNode } from "react";
import {
  previewRetentionAction,
  setRetentionAction,
} from "@/app/(signed-in)/settings/retention/actions";
import type { Retention } from "@/lib/platform/generated/client";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Input } from "../ui/field";
import { Form, Submit, type Typed } from "../ui/form";
import { Notice, Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { counted } from "../ui/words";
import { Kept, partWords } from "./kept";

type Setting = Parameters<typeof setRetentionAction>[0];

const hints = {
  content: "With sentences, results and reviewers’ notes. Empty keeps them until erased.",
  evidence: "With the agent’s note. Empty keeps it as long as the params.",
  state: "What a framework resumes from. It stays while its run has anything open.",
};

/** With `types` to choose from, it is for a type that has no periods of its own yet. */
export function PeriodsForm({
  initial,
  types,
  onClose,
}: {
  initial: Retention;
  types?: string[];
  onClose: () => void;
}): ReactNode {
  const [router, list] = [useRouter(), useId()];
  const { run, busy, problem } = useAction();
  const [asked, setAsked] = useState<{ setting: Setting; count: number }>();

  /** It is saved at once unless that would erase something. */
  function send(setting: Setting): void {
    run(
      async () => {
        const preview = await previewRetentionAction(setting);
        if (!preview.ok || preview.value > 0) return preview;
        return { ...preview, ...(await setRetentionAction(setting)), value: 0 };
      },
      (count) => {
        if (count > 0) {
          setAsked({ setting, count });
          return;
        }
        onClose();
        router.refresh();
      },
    );
  }

  function save({ text }: Typed): void {
    const days = (name: string): number | null => (text(name) ? Number(text(name)) : null);
    send({
      type: types ? text("type") : initial.type,
      periods: { content: days("content"), evidence: days("evidence"), state: days("state") ?? 0 },
    });
  }

  return (
    <>
      <Form
        aria-label="Periods"
        hidden={asked !== undefined}
        className="grid grid-cols-1 gap-3 rounded-lg bg-page p-3"
        onSend={save}
      >
        {types && <Input label="Action type" name="type" list={list} required autoFocus />}
        <datalist id={list}>
          {types?.map((type) => (
            <option key={type} value={type} />
          ))}
        </datalist>
        <div className="grid gap-3 md:grid-cols-3">
          {(["content", "evidence", "state"] as const).map((part) => (
            <Input
              key={part}
              label={`${partWords[part]}, in days`}
              hint={hints[part]}
              name={part}
              type="number"
              min={1}
              defaultValue={initial[part] ?? ""}
              required={part === "state"}
            />
          ))}
        </div>
        <Problem>{problem}</Problem>
        <div className="flex flex-wrap gap-2">
          <Submit small busy={busy}>
            Save periods
          </Submit>
          {!types && initial.type !== "*" && (
            <Button small onClick={() => send({ type: initial.type, periods: null })}>
              Treat like the others
            </Button>
          )}
          <Button small onClick={onClose}>
            Cancel
          </Button>
        </div>
      </Form>
      {asked && (
        <ConfirmForm
          confirm="Confirm periods and erase"
          look="bad"
          send={() => setRetentionAction(asked.setting)}
          onDone={onClose}
          onClose={() => setAsked(undefined)}
        >
          {asked.setting.periods ? (
            <Kept {...asked.setting.periods} />
          ) : (
            <p>It will have the periods of every other action type.</p>
          )}
          <Notice tone="warn" role="alert">
            Under these periods, content of <b>{counted(asked.count, "proposal")}</b> is erased at
            once. That cannot be undone.
          </Notice>
        </ConfirmForm>
      )}
    </>
  );
}
