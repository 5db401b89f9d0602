import Link from "next/link";
import type { ReactNode } from "react";
import { SignInAgain } from "../passkeys/sign-in-again";
import { Notice } from "../ui/notice";
import type { Subject } from "./subject";
import type { Consent } from "./tally";

/** Says beforehand what confirming will ask for, and how to get it. */
export function StepUp({ kind, subject }: { kind: Consent; subject: Subject }): ReactNode {
  const { least, onceNarrowed, hasPasskey } = subject.deciders.stepUp;
  const proof = least ?? (kind === "narrow" ? onceNarrowed : undefined);
  if (!proof) return null;
  const add = (
    <Link href={`/settings?for=${subject.id}`} prefetch={false} className="link">
      add a passkey
    </Link>
  );
  return (
    <Notice tone={hasPasskey || !least ? "accent" : "warn"}>
      <b>{least ? "This takes step-up." : "The narrowed action may take step-up."}</b>{" "}
      {hasPasskey ? (
        `Confirming ${least ? "" : "then "}asks for your passkey, which signs this one decision.`
      ) : proof === "passkey" ? (
        <>You have no passkey yet: {add}, and you are brought back here.</>
      ) : (
        <>
          Unless you signed in within the last five minutes,{" "}
          <SignInAgain next={`/proposals/${subject.id}`} /> or {add}.
        </>
      )}
    </Notice>
  );
}
