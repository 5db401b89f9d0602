"use client";

import type { ReactNode } from "react";
import { signInAction } from "@/app/(signed-out)/actions";
import { Input } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

/** `email` is that of someone who is signing in again. It is `second` to a provider. */
export function SignInForm({
  next,
  email,
  second,
}: {
  next: string;
  email?: string;
  second: boolean;
}): ReactNode {
  const { run, busy, problem } = useAction();
  return (
    <Form
      className="grid gap-4"
      onSend={({ text }) =>
        run(() => signInAction({ email: text("email"), password: text("password"), next }))
      }
    >
      <Input
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        defaultValue={email}
        readOnly={Boolean(email)}
        required
        autoFocus={!second && !email}
      />
      <Input
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        required
        autoFocus={!second && Boolean(email)}
      />
      <Problem>{problem}</Problem>
      <Submit busy={busy} look={second ? "plain" : "primary"}>
        Sign in
      </Submit>
      <p className="text-sm text-soft">
        Locked out? Whoever runs Countersign can give you a link with{" "}
        <code className="whitespace-nowrap">countersign user link</code>.
      </p>
    </Form>
  );
}
