import type { ReactNode } from "react";
import { reasons as reasonWords } from "@/lib/gate/content";
import type { PastDecision, Seen } from "@/lib/packet/decisions";
import type { Packet } from "@/lib/packet/packet";
import { doneWords } from "../decisions/words";
import { Changes } from "../packet/artifacts";
import { FieldRow, FieldTable } from "../packet/field-table";
import { Header } from "../packet/header";
import { SheetBody } from "../packet/sheet-body";
import { modeNames } from "../packet/status";
import { Absent } from "../packet/value";
import { Disclosure } from "../ui/disclosure";
import { Exact } from "../ui/exact";
import { LongText } from "../ui/folded";
import { Problem } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { lengthOf } from "../ui/words";

function stepUpOf({ proof, seen }: PastDecision): string {
  if (proof === "sign_in") return "A fresh sign-in";
  if (proof === "passkey")
    return seen?.signed ? "A passkey, which signed this decision" : "A passkey";
  return seen ? "None was asked for" : "None on record";
}

export function Decision({ past, packet }: { past: PastDecision; packet?: Packet }): ReactNode {
  const { decision, type, by = "", to, at, took, reasons, note, cleared, seen } = past;
  return (
    <li className="grid grid-cols-1 gap-1.5">
      <h3>
        <b className="font-semibold">
          {doneWords(decision, type)} by <Text>{by}</Text>
        </b>{" "}
        {to && <Text>{`to ${to}`}</Text>} at <Time at={at} />{" "}
        {cleared && <Tag tone="warn">cleared when the offer was reduced</Tag>}
      </h3>
      {seen?.intact === false && (
        <Problem>The stored offer does not give the digest that they saw. Verify the log.</Problem>
      )}
      {seen?.signed === false && (
        <Problem>The stored signature is not of this decision. Verify the log.</Problem>
      )}
      <FieldTable>
        <FieldRow name="They saw">{seen ? <Saw {...seen} /> : <Absent>erased</Absent>}</FieldRow>
        {reasons.length > 0 && (
          <FieldRow name="Reasons">{reasons.map((one) => reasonWords[one]).join(". ")}.</FieldRow>
        )}
        {note && (
          <FieldRow name="Note">
            <p>
              <LongText first={600}>{note}</LongText>
            </p>
          </FieldRow>
        )}
        <FieldRow name="Step-up">{stepUpOf(past)}</FieldRow>
        <FieldRow name="Time taken">
          {lengthOf(took.seconds)}, from when{" "}
          {took.since === "proposal" ? "it was proposed" : "the offer was last reduced"}
        </FieldRow>
        {past.readSeconds !== undefined && (
          <FieldRow name="On screen">{lengthOf(past.readSeconds)}</FieldRow>
        )}
        {past.needless && <FieldRow name="They said">I did not need to be asked.</FieldRow>}
      </FieldTable>
      {seen && seen.changes.length > 0 && (
        <>
          <p className="text-sm text-soft">
            {decision === "edit" ? "They asked for" : "They narrowed it"}
          </p>
          <Changes changes={seen.changes} sheet={seen.sheet} />
        </>
      )}
      {seen && packet && (
        <Disclosure summary="The packet as they saw it">
          <div className="grid grid-cols-1 gap-5 border-l-2 py-1 pl-3">
            <Header sheet={seen.sheet} agent={packet.agent.name} heading="p" />
            <SheetBody
              title="What was offered"
              sheet={seen.sheet}
              connection={packet.connection}
              past
            />
          </div>
        </Disclosure>
      )}
    </li>
  );
}

function Saw({ sentence, masked, mode, digest }: Seen): ReactNode {
  return (
    <>
      <p>
        <Text>{sentence}</Text> {mode !== "live" && <Tag tone="accent">{modeNames[mode]} only</Tag>}
      </p>
      {masked && (
        <p className="text-sm text-soft">A field that has become secret since is masked.</p>
      )}
      <p className="text-sm text-soft">
        Digest <Exact>{digest}</Exact>
      </p>
    </>
  );
}
