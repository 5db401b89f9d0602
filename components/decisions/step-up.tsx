import Link from "next/link";
import type { MouseEvent, ReactNode } from "react";
import { SignInAgain } from "../passkeys/sign-in-again";
import { typedIn } from "../ui/form";
import { Notice } from "../ui/notice";
import type { Subject } from "./subject";
import type { Consent } from "./tally";
import type { Unsent } from "./use-detour";

/** Says beforehand what confirming will ask for, and how to get it. */
export function StepUp({
  kind,
  subject,
  onLeave,
}: {
  kind: Consent;
  subject: Subject;
  onLeave: (unsent: Unsent) => void;
}): ReactNode {
  const { least, onceNarrowed, hasPasskey } = subject.deciders.stepUp;
  const proof = least ?? (kind === "narrow" ? onceNarrowed : undefined);
  if (!proof) return null;
  function leave({ currentTarget }: MouseEvent): void {
    const form = currentTarget.closest("form");
    if (!form) return;
    const { text } = typedIn(form);
    const needless = text("needless") !== "";
    onLeave({ note: text("note"), grantSeconds: text("grantSeconds"), needless });
  }
  const add = (
    <Link href={`/settings?for=${subject.id}`} prefetch={false} onClick={leave} className="link">
      add a passkey
    </Link>
  );
  return (
    <Notice tone={hasPasskey || !least ? "accent" : "warn"}>
      <b>{least ? "This takes step-up." : "The narrowed action may take step-up."}</b>{" "}
      {hasPasskey ? (
        `Confirming ${least ? "" : "then "}asks for your passkey, which signs this one decision.`
      ) : proof === "passkey" ? (
        <>
          You have no passkey yet: {add}, and you are brought back. This panel keeps what you typed.
        </>
      ) : (
        <>
          Unless you signed in within the last five minutes,{" "}
          <SignInAgain next={`/proposals/${subject.id}`} onClick={leave} /> or {add}. This panel
          keeps what you typed.
        </>
      )}
    </Notice>
  );
}
