"use client";

import { UserPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { inviteAction } from "@/app/(signed-in)/settings/people/actions";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Input } from "../ui/field";
import { usePanels } from "../ui/use-panels";
import { accessIn, AccessInputs } from "./access";
import { OneTimeLink } from "./one-time-link";

export function Invite({ teams }: { teams: string[] }): ReactNode {
  const { open, close, opener } = usePanels<"invite">();
  const [link, setLink] = useState<{ email: string; url: string }>();
  return (
    <div className="grid grid-cols-1 gap-3">
      <Button look="primary" className="justify-self-start" {...opener("invite")}>
        <UserPlus aria-hidden /> Invite someone
      </Button>
      {open && (
        <ConfirmForm
          confirm="Create invitation link"
          send={(typed) => inviteAction({ email: typed.text("email"), ...accessIn(typed) })}
          onDone={setLink}
          onClose={close}
        >
          <Input
            label="Email"
            name="email"
            type="email"
            hint="They choose their own name and password."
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
