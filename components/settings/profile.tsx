"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { renameAction } from "@/app/(signed-in)/settings/actions";
import type { Role } from "@/lib/gate/authority";
import { useToast } from "../shell/toasts";
import { Input } from "../ui/field";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { RoleTags, TeamTags } from "./access";

export function Profile({
  name,
  roles,
  teams,
}: {
  name: string;
  roles: Role[];
  teams: string[];
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  function saved(): void {
    toast("Your name is saved.");
    router.refresh();
  }
  return (
    <>
      <Form
        className="flex items-end gap-3"
        onSend={({ text }) => run(() => renameAction({ name: text("name") }), saved)}
      >
        <Input
          label="Name"
          name="name"
          className="flex-1"
          defaultValue={name}
          autoComplete="name"
          maxLength={100}
          required
        />
        <Submit busy={busy} look="plain">
          Save name
        </Submit>
      </Form>
      <Problem>{problem}</Problem>
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2 [&>dd]:flex [&>dd]:flex-wrap [&>dd]:gap-1 [&>dt]:text-sm [&>dt]:font-semibold">
        <dt>Roles</dt>
        <dd>
          <RoleTags roles={roles} />
        </dd>
        <dt>Teams</dt>
        <dd>{teams.length > 0 ? <TeamTags teams={teams} /> : "None"}</dd>
      </dl>
    </>
  );
}
