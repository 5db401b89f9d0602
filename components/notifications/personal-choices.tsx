"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { chooseChannelAction } from "@/app/(signed-in)/settings/notifications/actions";
import type { PersonalChoice } from "@/lib/notifications/choice";
import { useToast } from "../shell/toasts";
import { Choice } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function PersonalChoices({
  choices,
  email,
}: {
  choices: PersonalChoice[];
  email: string;
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  const offered = choices.filter(({ available }) => available);
  if (offered.length === 0)
    return (
      <p className="text-soft">
        Only in the inbox so far. An admin can add email, and direct messages in Slack.
      </p>
    );
  const names = { email: `By email to ${email}`, slack: "By direct message in Slack" };
  function saved(): void {
    toast("Your choice is saved.");
    router.refresh();
  }
  return (
    <Form
      className="grid justify-items-start gap-2"
      onSend={({ list }) =>
        run(
          () =>
            chooseChannelAction({
              muted: offered
                .map(({ kind }) => kind)
                .filter((kind) => !list("wanted").includes(kind)),
            }),
          saved,
        )
      }
    >
      {offered.map(({ kind, wanted }) => (
        <Choice key={kind} name="wanted" value={kind} defaultChecked={wanted}>
          {names[kind]}
        </Choice>
      ))}
      <Problem>{problem}</Problem>
      <Submit busy={busy} look="plain">
        Save choice
      </Submit>
    </Form>
  );
}
