"use client";

import { useState, type ReactNode } from "react";
import {
  eraseAboutAction,
  findAboutAction,
  placeHoldAction,
} from "@/app/(signed-in)/settings/retention/actions";
import type { Found } from "@/lib/history/erasure/on-request";
import type { Subject } from "@/lib/history/erasure/subject";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Input } from "../ui/field";
import { Form, Submit, type Typed } from "../ui/form";
import { Notice, Problem } from "../ui/notice";
import { Options } from "../ui/options";
import { Section } from "../ui/page";
import { useAction } from "../ui/use-action";
import { usePanels } from "../ui/use-panels";
import { counted } from "../ui/words";

const abouts = { proposal: "One proposal", target: "A target", person: "A person" };

const names = {
  proposal: { label: "Proposal", hint: "Its id, or the address of its page." },
  target: { label: "Target’s id", hint: "In every environment." },
  person: {
    label: "Email address or name",
    hint: "Finds what was done on their behalf, and any content that holds the address.",
  },
};

function leftOut({ open, held }: Found): string {
  return [
    open > 0 && `Kept because open, unresolved or with an open incident: ${open}.`,
    held > 0 && `Kept because of a hold: ${held}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function Choices({
  subject,
  found,
  onDone,
}: {
  subject: Subject;
  found: Found;
  onDone: () => void;
}): ReactNode {
  const toast = useToast();
  const { open, close, opener } = usePanels<"erase" | "hold">();
  const total = found.erasable + found.open + found.held;
  const erasable = counted(found.erasable, "proposal");
  function announce(text: string): void {
    toast(text);
    onDone();
  }
  return (
    <div className="grid grid-cols-1 gap-3">
      <Notice tone="plain" role="status">
        {total > 0
          ? `Found ${counted(total, "proposal")} with content. ${leftOut(found)}`
          : "Found no proposal with content. Check the spelling, unless it was erased before."}
      </Notice>
      <div className="flex flex-wrap gap-2">
        {found.erasable > 0 && (
          <Button small look="bad" {...opener("erase")}>
            Erase {erasable}
          </Button>
        )}
        <Button small {...opener("hold")}>
          Place a hold
        </Button>
      </div>
      {open === "erase" && (
        <ConfirmForm
          confirm="Confirm erasure"
          look="bad"
          send={() => eraseAboutAction({ subject, expected: found.erasable })}
          onDone={({ erased, left }) =>
            announce(
              left.erasable > 0
                ? `Erased only ${erased} of ${erasable}. Look it up again for the rest.`
                : `Erased the content of ${counted(erased, "proposal")}. ${leftOut(left)}`,
            )
          }
          onClose={close}
        >
          <p>
            The params, facts, evidence, notes, results and run state of {erasable} go for good.
            Backups, exports, messages already sent and values written into rules are not reached.
          </p>
        </ConfirmForm>
      )}
      {open === "hold" && (
        <ConfirmForm
          confirm="Confirm hold"
          send={({ text }) => placeHoldAction({ subject, reason: text("reason") })}
          onDone={() => announce("Placed the hold.")}
          onClose={close}
        >
          <Input
            label="Reason"
            name="reason"
            hint="Until an admin releases the hold, nothing about this is erased, later proposals included."
            required
            autoFocus
          />
        </ConfirmForm>
      )}
    </div>
  );
}

export function EraseOrHold({ proposalId }: { proposalId?: string }): ReactNode {
  const [about, setAbout] = useState<Subject["about"]>(proposalId ? "proposal" : "person");
  const [result, setResult] = useState<{ subject: Subject; found: Found }>();
  const { run, busy, problem } = useAction();
  const forget = (): void => setResult(undefined);

  function lookUp({ text }: Typed): void {
    const subject = { about, type: text("type"), id: text("id") };
    run(
      () => findAboutAction(subject),
      (found) => setResult({ subject, found }),
    );
  }

  return (
    <Section title="Erase or hold">
      <div className="grid grid-cols-1 gap-3 rounded-lg border p-3">
        <Form aria-label="Look up" onSend={lookUp} onChange={forget}>
          {/* What is on screen must be what was looked up, so it cannot change meanwhile. */}
          <fieldset inert={busy} className="flex min-w-0 flex-wrap items-start gap-3">
            <Options
              label="About"
              className="max-sm:w-full"
              words={abouts}
              value={about}
              onPick={(one) => setAbout(one ?? about)}
            />
            {about === "target" && (
              <Input label="Target’s type" name="type" placeholder="order" required />
            )}
            <Input
              key={about}
              {...names[about]}
              name="id"
              className="flex-[1_1_16rem]"
              defaultValue={about === "proposal" ? proposalId : undefined}
              required
            />
            <Submit busy={busy} look="plain" className="sm:mt-5.5">
              Look up
            </Submit>
          </fieldset>
        </Form>
        <Problem>{problem}</Problem>
        {result && <Choices {...result} onDone={forget} />}
      </div>
    </Section>
  );
}
