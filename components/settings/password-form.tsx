"use client";

import { useRouter } from "next/navigation";
import { useRef, type ReactNode } from "react";
import { changePasswordAction } from "@/app/(signed-in)/settings/actions";
import { useToast } from "../shell/toasts";
import { Input } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function PasswordForm({ email }: { email: string }): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const form = useRef<HTMLFormElement>(null);
  const { run, busy, problem } = useAction();
  function changed(): void {
    form.current?.reset();
    toast("Your password is changed.");
    router.refresh();
  }
  return (
    <Form
      ref={form}
      className="grid grid-cols-1 gap-3"
      onSend={({ text }) =>
        run(
          () => changePasswordAction({ present: text("present"), password: text("password") }),
          changed,
        )
      }
    >
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={email} />
      <div className="grid gap-3 sm:grid-cols-2">
        <Input
          label="Present password"
          name="present"
          type="password"
          autoComplete="current-password"
          required
        />
        <Input
          label="New password"
          name="password"
          type="password"
          hint="At least 8 characters."
          autoComplete="new-password"
          minLength={8}
          required
        />
      </div>
      <Problem>{problem}</Problem>
      <Submit busy={busy} look="plain" className="justify-self-start">
        Change password
      </Submit>
    </Form>
  );
}
