"use client";

import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { removeLostPasskeysAction } from "@/app/(signed-in)/settings/actions";
import {
  disableAction,
  enableAction,
  passwordLinkAction,
  setAccessAction,
} from "@/app/(signed-in)/settings/people/actions";
import type { PersonWithLooseEnds } from "@/lib/policy/loose-ends";
import { WaysInTags } from "../sign-in/ways-in";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { usePanels } from "../ui/use-panels";
import { counted } from "../ui/words";
import { accessIn, AccessInputs, RoleTags, TeamTags } from "./access";
import { LooseEnds } from "./loose-ends";
import { OneTimeLink } from "./one-time-link";

export function PersonRow({
  person,
  teams,
  isViewer,
  editable,
}: {
  person: PersonWithLooseEnds;
  teams: string[];
  isViewer: boolean;
  editable: boolean;
}): ReactNode {
  const { email, name, disabled, hasPassword, passkeys, looseEnds } = person;
  const { open, close, opener } = usePanels<"edit" | "link" | "passkeys" | "disable" | "enable">();
  const [link, setLink] = useState<string>();
  return (
    <li className="grid grid-cols-1 gap-2 px-4 py-3">
      <div className="grid grid-cols-1 items-center gap-2 lg:grid-cols-[1fr_1fr_17rem]">
        <div className="min-w-0">
          <h2
            className={clsx(
              "flex flex-wrap items-center gap-x-2 font-semibold",
              disabled && "text-soft",
            )}
          >
            <Text>{name}</Text>
            {isViewer && <Tag>you</Tag>}
            {disabled ? <Tag tone="bad">disabled</Tag> : <WaysInTags {...person} />}
            {passkeys > 0 && <Tag>{counted(passkeys, "passkey")}</Tag>}
          </h2>
          {name !== email && <p className="text-sm wrap-anywhere text-soft">{email}</p>}
        </div>
        <p className="flex min-w-0 flex-wrap gap-1">
          <RoleTags roles={person.roles} />
          <TeamTags teams={person.teams} />
        </p>
        {editable && (
          <div className="flex flex-wrap gap-2 lg:justify-end">
            <Button small {...opener("edit")}>
              Edit
            </Button>
            {!disabled && !isViewer && person.passwordsOn && (
              <Button small {...opener("link")}>
                {hasPassword ? "Reset password" : "Password link"}
              </Button>
            )}
            <Button small {...opener(disabled ? "enable" : "disable")}>
              {disabled ? "Enable" : "Disable"}
            </Button>
            {passkeys > 0 && !isViewer && (
              <Button small {...opener("passkeys")}>
                Remove passkeys
              </Button>
            )}
          </div>
        )}
      </div>
      {open === "edit" && (
        <ConfirmForm
          confirm="Save roles and teams"
          send={(typed) => setAccessAction({ email, ...accessIn(typed) })}
          onClose={close}
        >
          <AccessInputs teams={teams} held={person} />
          <p className="text-sm text-soft">
            Unused approvals that rest on a role or a team lapse when it is taken away.
          </p>
        </ConfirmForm>
      )}
      {open === "link" && (
        <ConfirmForm
          confirm="Confirm new link"
          send={() => passwordLinkAction({ email })}
          onDone={setLink}
          onClose={close}
        >
          <p>
            You get a one-time link that sets their password, and earlier links stop working.
            {hasPassword && " Their password and sessions last until it is used."}
          </p>
        </ConfirmForm>
      )}
      {open === "passkeys" && (
        <ConfirmForm
          confirm="Confirm removal"
          look="bad"
          send={() => removeLostPasskeysAction({ email })}
          onClose={close}
        >
          <p>
            For when they are lost. All are removed, and unused approvals made with them are void.
            Whoever can sign in as this person can then add a new one, so be sure who is asking.
          </p>
        </ConfirmForm>
      )}
      {open === "disable" && (
        <ConfirmForm
          confirm="Confirm disabling"
          look="bad"
          send={() => disableAction({ email })}
          onDone={() => setLink(undefined)}
          onClose={close}
        >
          <p>
            {isViewer
              ? "You are signed out at once, and your"
              : "They are signed out at once, and their"}{" "}
            unused approvals are void for good. Past decisions stay on record.
          </p>
          {looseEnds.length > 0 ? (
            <LooseEnds title="This would leave behind" ends={looseEnds} />
          ) : (
            <p className="text-soft">
              No agent, rule, action type or route is left without someone.
            </p>
          )}
        </ConfirmForm>
      )}
      {open === "enable" && (
        <ConfirmForm
          confirm="Confirm enabling"
          send={() => enableAction({ email })}
          onClose={close}
        >
          <p>
            Their password, roles and teams count again, as do the rules that they still own.
            Approvals that disabling voided stay void.
          </p>
        </ConfirmForm>
      )}
      {disabled && looseEnds.length > 0 && <LooseEnds title="Left behind" ends={looseEnds} />}
      {link && <OneTimeLink email={email} url={link} onHide={() => setLink(undefined)} />}
    </li>
  );
}
