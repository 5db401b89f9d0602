"use client";

import { UserPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { inviteAction } from "@/app/(signed-in)/settings/people/actions";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Input } from "../ui/field";
import { usePanels } from "../ui/use-panels";
import { accessIn, AccessInputs } from "./access";
import { OneTimeLink } from "./one-time-link";

export function Invite({
  teams,
  passwordsOn,
}: {
  teams: string[];
  passwordsOn: boolean;
}): ReactNode {
  const { open, close, opener } = usePanels<"invite">();
  const toast = useToast();
  const [link, setLink] = useState<{ email: string; url: string }>();
  return (
    <div className="grid grid-cols-1 gap-3">
      <Button look="primary" className="justify-self-start" {...opener("invite")}>
        <UserPlus aria-hidden /> Invite someone
      </Button>
      {open && (
        <ConfirmForm
          confirm={passwordsOn ? "Create invitation link" : "Add them"}
          send={(typed) => inviteAction({ email: typed.text("email"), ...accessIn(typed) })}
          onDone={({ email, url }) =>
            url ? setLink({ email, url }) : toast(`${email} can now use single sign-on.`)
          }
          onClose={close}
        >
          <Input
            label="Email"
            name="email"
            type="email"
            hint={
              passwordsOn
                ? "They choose their own name and password."
                : "The address that your provider has verified for them."
            }
            className="sm:max-w-sm"
            autoComplete="off"
            required
            autoFocus
          />
          <AccessInputs teams={teams} held={{ roles: ["reviewer"], teams: [] }} />
        </ConfirmForm>
      )}
      {link && <OneTimeLink {...link} onHide={() => setLink(undefined)} />}
    </div>
  );
}
