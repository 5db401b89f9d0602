"use client";

import type { ReactNode } from "react";
import { signOnAction } from "@/app/(signed-out)/actions";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";

export function ProviderButton({
  label,
  next,
  refusal,
}: {
  label: string;
  next: string;
  /** Why the last try failed. */
  refusal?: string;
}): ReactNode {
  const { run, busy, problem } = useAction();
  // A script leaves the site, since the content security policy lets no form do so.
  const leave = (url: string): void => location.assign(url);
  return (
    <Form
      className="grid grid-cols-1 gap-4"
      onSend={() => run(() => signOnAction({ next }), leave)}
    >
      <Problem>{problem ?? refusal}</Problem>
      <Submit busy={busy}>
        <span className="truncate">
          <Text>{label}</Text>
        </span>
      </Submit>
    </Form>
  );
}
