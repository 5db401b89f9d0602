"use client";

import { useRouter } from "next/navigation";
import { useRef, type ReactNode } from "react";
import { useToast } from "../shell/toasts";
import { Input } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Notice, Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { createPasskey } from "./prompts";
import { SignInAgain } from "./sign-in-again";

export function AddPasskey({
  isFirst,
  isFresh,
  packetId,
}: {
  isFirst: boolean;
  isFresh: boolean;
  /** The packet that sent the person here, to which they then return. */
  packetId?: string;
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const form = useRef<HTMLFormElement>(null);
  const { run, busy, problem } = useAction();

  function added(): void {
    toast("Your passkey is added.");
    form.current?.reset();
    if (packetId) router.push(`/proposals/${packetId}`);
    router.refresh();
  }

  const again = <SignInAgain next={`/settings${packetId ? `?for=${packetId}` : ""}`} />;
  if (isFirst && !isFresh)
    return <Notice tone="accent">To add your first passkey, {again}.</Notice>;
  return (
    <>
      <Form
        ref={form}
        className="flex items-end gap-3"
        onSend={({ text }) => run(() => createPasskey(text("name")), added)}
      >
        <Input
          label="New passkey’s name"
          name="name"
          className="flex-1"
          placeholder="Work laptop"
          autoComplete="off"
          maxLength={100}
          pattern=".*\S.*"
          required
        />
        <Submit busy={busy} look={packetId ? "primary" : "plain"}>
          Add passkey
        </Submit>
      </Form>
      <Problem>{problem}</Problem>
      <p className="text-sm text-soft">
        {isFirst ? (
          <>Add it within five minutes of signing in, or {again}.</>
        ) : (
          "You are asked twice: first for a passkey that you have, then to make the new one."
        )}
        {packetId && " You then return to the proposal."}
      </p>
    </>
  );
}
