import type { ReactNode } from "react";
import { decideAction } from "@/app/(signed-in)/(review)/actions";
import type { Result } from "@/app/_server/action";
import type { Mode } from "@/lib/gate/action";
import type { Narrowing } from "@/lib/gate/narrow";
import type { Status } from "@/lib/gate/proposal";
import type { Part } from "@/lib/gate/sentence";
import { Sentence } from "../packet/sentence";
import { withPasskey } from "../passkeys/prompts";
import { Choice, Input, Select } from "../ui/field";
import type { Typed } from "../ui/form";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";
import { spanOf } from "../ui/words";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { StepUp } from "./step-up";
import type { Subject } from "./subject";
import { lackingAfter, Tally, type Consent } from "./tally";
import { useDetour, type Unsent } from "./use-detour";
import { decisionWords } from "./words";

const windows = [300, 900, 3600, 4 * 3600, 24 * 3600];

/** Time at a passkey's prompt is no reading, so the terms are fixed before it. */
export function consent(
  subject: Subject,
  { text }: Typed,
  what: { kind: Consent } & Narrowing,
): Promise<Result<Status>> {
  const terms = {
    ...{ ...what, ...seen(subject), note: text("note") },
    ...{ grantSeconds: Number(text("grantSeconds")), needless: text("needless") !== "" },
  };
  return withPasskey((passkey) => decideAction({ ...terms, passkey }));
}

/** What every grant has: a window, and perhaps a note. */
export function Terms({
  kind,
  subject,
  unsent,
}: {
  kind: Consent;
  subject: Subject;
  unsent?: Unsent;
}): ReactNode {
  const { grantSeconds, mode, narrowed } = subject;
  // The agent gets the note of whoever completes a grant that is less than it asked for.
  const isLess = kind !== "approve" || narrowed || mode !== "live";
  const told = isLess && lackingAfter(kind, subject) === 0;
  return (
    <div className="grid gap-3 @xl:grid-cols-[10rem_1fr]">
      <Select
        label="Usable for"
        name="grantSeconds"
        defaultValue={unsent?.grantSeconds ?? grantSeconds}
      >
        {[...new Set([...windows, grantSeconds])]
          .sort((a, b) => a - b)
          .map((seconds) => (
            <option key={seconds} value={seconds}>
              {spanOf(seconds)}
            </option>
          ))}
      </Select>
      <Input
        label="Note (optional)"
        name="note"
        defaultValue={unsent?.note}
        autoComplete="off"
        maxLength={4000}
        hint={`${told ? "The agent is told" : "For the record"}. A note is never a condition, and nothing enforces it.`}
      />
    </div>
  );
}

const letExecutor = ({ agent, connection }: Subject): string =>
  connection ? "Have Countersign" : `Let the ${agent} agent`;

function LiveEffect({ subject, parts }: { subject: Subject; parts: Part[] }): ReactNode {
  const { sheet } = subject;
  const { environment, notBefore } = sheet.action;
  return (
    <Effect>
      {letExecutor(subject)} do this <b>once</b>, in <b>{environment}</b>
      {sheet.facts.length > 0 && ", if the facts still hold"}
      {notBefore && (
        <>
          , not before <Time at={notBefore} />
        </>
      )}
      :{" "}
      <b>
        <Sentence parts={parts} />
      </b>
      {sheet.doesNot && (
        <>
          {" "}
          It does not: <Sentence parts={sheet.doesNot} />
        </>
      )}
    </Effect>
  );
}

interface Granting {
  subject: Subject;
  mode?: Mode;
  /** The sentence of a narrowed offer. */
  parts?: Part[];
}

/** What a grant of the offer would let happen, and how soon. */
export function GrantEffect({
  subject,
  mode = subject.mode,
  parts = subject.sheet.sentence,
}: Granting): ReactNode {
  const { connection, hasDraftHandler, sheet, blocked } = subject;
  const isSent = connection && (mode !== "draft" || hasDraftHandler);
  return (
    <>
      <ModeEffect {...{ subject, mode, parts }} />
      {blocked ? (
        <Notice tone="warn">
          <b>An earlier attempt’s outcome is unknown.</b> This cannot run until that is reconciled.
        </Notice>
      ) : (
        isSent && (
          <Notice tone="accent">
            Once it is granted,{" "}
            <b>
              Countersign sends it {sheet.action.notBefore ? "as soon as it may run" : "at once"}
            </b>{" "}
            to {connection.host}, so there may be no time to revoke.
          </Notice>
        )
      )}
    </>
  );
}

function ModeEffect({ subject, mode, parts }: Required<Granting>): ReactNode {
  const { agent, hasDraftHandler, connection } = subject;
  switch (mode) {
    case "live":
      return <LiveEffect {...{ subject, parts }} />;
    case "draft":
      return (
        <Effect>
          Accept the content, but <b>not its delivery</b>.{" "}
          {hasDraftHandler
            ? `${connection ? "Countersign will" : `The ${agent} agent may`} save it once as a draft.`
            : `The ${connection ? "connector" : `${agent} agent’s tool`} cannot save a draft, so nothing runs at all.`}{" "}
          Doing it for real takes a new proposal.
        </Effect>
      );
    case "dry_run":
      return (
        <Effect>
          {letExecutor(subject)} rehearse this once, and <b>not do it</b>. Going live takes a new
          proposal, whose packet shows what the dry run found.
        </Effect>
      );
  }
}

function GrantPanel({
  kind,
  mode,
  ...props
}: PanelProps & { kind: Exclude<Consent, "narrow">; mode?: Mode }): ReactNode {
  const { subject } = props;
  const { unsent, keep, onClose } = useDetour(kind, props);
  return (
    <Panel
      {...{ subject, onClose }}
      words={decisionWords[kind]}
      send={(typed) => consent(subject, typed, { kind })}
    >
      <StepUp {...{ kind, subject }} onLeave={keep} />
      <Tally {...{ kind, subject }} />
      <GrantEffect {...{ subject, mode }} />
      <Terms {...{ kind, subject, unsent }} />
      {kind === "approve" && (
        <div className="justify-self-start text-soft">
          <Choice name="needless" defaultChecked={unsent?.needless}>
            I did not need to be asked
          </Choice>
        </div>
      )}
    </Panel>
  );
}

export function ApprovePanel(props: PanelProps): ReactNode {
  return <GrantPanel {...props} kind="approve" />;
}

export function DraftPanel(props: PanelProps): ReactNode {
  return <GrantPanel {...props} kind="draft_only" mode="draft" />;
}

export function DryRunPanel(props: PanelProps): ReactNode {
  return <GrantPanel {...props} kind="dry_run" mode="dry_run" />;
}
