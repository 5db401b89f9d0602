"use client";

import type { ReactNode } from "react";
import { removePasskeyAction, renamePasskeyAction } from "@/app/(signed-in)/settings/actions";
import type { PasskeySummary } from "@/lib/people/passkeys";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Input } from "../ui/field";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { usePanels } from "../ui/use-panels";
import { withPasskey } from "./prompts";

export function PasskeyRow({ id, name, addedAt, usedAt }: PasskeySummary): ReactNode {
  const { open, close, opener } = usePanels<"rename" | "remove">();
  return (
    <li aria-label={name} className="grid grid-cols-1 gap-2 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <p className="font-medium">
            <Text>{name}</Text>
          </p>
          <p className="text-sm text-soft">
            Added <Time at={addedAt} /> ·{" "}
            {usedAt ? (
              <>
                last used <Time at={usedAt} />
              </>
            ) : (
              "never used"
            )}
          </p>
        </div>
        <Button small {...opener("rename")}>
          Rename
        </Button>
        <Button small {...opener("remove")}>
          Remove
        </Button>
      </div>
      {open === "rename" && (
        <ConfirmForm
          confirm="Rename passkey"
          send={({ text }) => renamePasskeyAction({ id, name: text("name") })}
          onClose={close}
        >
          <Input label="New name" name="name" defaultValue={name} maxLength={100} required />
        </ConfirmForm>
      )}
      {open === "remove" && (
        <ConfirmForm
          confirm="Confirm removal"
          look="bad"
          send={() => withPasskey((passkey) => removePasskeyAction({ id, passkey }))}
          onClose={close}
        >
          <p>
            Unused approvals made with it are void. Confirm with any of your passkeys. If all are
            lost, ask an admin to remove them.
          </p>
        </ConfirmForm>
      )}
    </li>
  );
}
