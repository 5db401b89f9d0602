"use client";

import type { ReactNode } from "react";
import {
  removeProviderAction,
  switchPasswordsAction,
} from "@/app/(signed-in)/settings/sign-in/actions";
import { Button, ButtonLink } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Part } from "../ui/part";
import { usePanels } from "../ui/use-panels";

/** `proven` says that the viewer came through the provider. */
export function PasswordSwitch({ on, proven }: { on: boolean; proven: boolean }): ReactNode {
  const { open, close, opener } = usePanels<"switch">();
  if (on && !proven) {
    return (
      <Part
        title="Passwords are on"
        lead="To switch them off, first sign in through the provider, so that you cannot be locked out."
      >
        <ButtonLink href="/sign-in?again=1&next=/settings/sign-in" className="justify-self-start">
          Try single sign-on
        </ButtonLink>
      </Part>
    );
  }
  return (
    <Part
      title={on ? "Passwords are on" : "Passwords are off"}
      lead={on ? "People can sign in either way." : "The provider is the only way in."}
    >
      <Button className="justify-self-start" {...opener("switch")}>
        Switch passwords {on ? "off" : "on"}
      </Button>
      {open && (
        <ConfirmForm
          confirm={on ? "Confirm switching off" : "Confirm switching on"}
          send={() => switchPasswordsAction({ on: !on })}
          onClose={close}
        >
          {on ? (
            <p>
              Everyone who signed in with a password is signed out, and password links stop working.
              If the provider fails, whoever runs Countersign can undo this with{" "}
              <code>countersign sign-in allow-passwords</code>.
            </p>
          ) : (
            <p>Every earlier password works again, also for people who have left the provider.</p>
          )}
        </ConfirmForm>
      )}
    </Part>
  );
}

export function RemoveProvider(): ReactNode {
  const { open, close, opener } = usePanels<"remove">();
  return (
    <Part title="Stop using single sign-on" lead="Accounts, roles and teams stay as they are.">
      <Button className="justify-self-start" {...opener("remove")}>
        Remove the provider
      </Button>
      {open && (
        <ConfirmForm
          confirm="Confirm removal"
          look="bad"
          send={() => removeProviderAction()}
          onClose={close}
        >
          <p>
            Everyone who signed in through it is signed out. Those who have no password, you
            included, will need a password link.
          </p>
        </ConfirmForm>
      )}
    </Part>
  );
}
