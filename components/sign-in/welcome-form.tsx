"use client";

import type { ReactNode } from "react";
import { welcomeAction } from "@/app/(signed-out)/actions";
import { Input, Select } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function WelcomeForm({
  token,
  email,
  name,
}: {
  token: string;
  email?: string;
  name?: string;
}): ReactNode {
  const { run, busy, problem } = useAction();
  return (
    <Form
      className="grid gap-4"
      onSend={({ text }) =>
        run(() =>
          welcomeAction({
            token,
            name: text("name"),
            email: text("email"),
            password: text("password"),
            keepDays: Number(text("keepDays")) || undefined,
          }),
        )
      }
    >
      <Input
        label="Name"
        name="name"
        defaultValue={name}
        hint="Shown beside your decisions."
        autoComplete="name"
        required
        autoFocus
      />
      <Input
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        defaultValue={email}
        readOnly={Boolean(email)}
        required
      />
      <Input
        label="Password"
        name="password"
        type="password"
        hint="At least 8 characters."
        autoComplete="new-password"
        minLength={8}
        required
      />
      {!email && (
        <Select
          label="Keep what agents propose"
          name="keepDays"
          hint="Params, facts and evidence. Who decided what stays for good. You can change this in Settings."
        >
          <option value="">Until an admin erases it</option>
          <option value="30">For 30 days</option>
          <option value="90">For 90 days</option>
          <option value="366">For a year</option>
          <option value="2557">For seven years</option>
        </Select>
      )}
      <Problem>{problem}</Problem>
      <Submit busy={busy}>{email ? "Save and sign in" : "Create account"}</Submit>
    </Form>
  );
}
