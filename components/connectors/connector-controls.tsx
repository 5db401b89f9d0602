"use client";

import type { ReactNode } from "react";
import { removeConnectorAction } from "@/app/(signed-in)/settings/connectors/actions";
import type { ConnectorSummary } from "@/lib/connectors/list";
import { useToast } from "../shell/toasts";
import { Button, ButtonLink } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";
import { Fallout } from "./cautions";
import { editConnectorUrl } from "./connector-url";
import { TryIt } from "./try-it";

export function ConnectorControls({ summary }: { summary: ConnectorSummary }): ReactNode {
  const { connector } = summary;
  const toast = useToast();
  const disabled = !useHydrated();
  const { open, close, opener } = usePanels<"try" | "remove">();
  return (
    <>
      <div className="flex gap-2">
        <Button small disabled={disabled} {...opener("try")}>
          Try it
        </Button>
        <ButtonLink small href={editConnectorUrl(connector)} prefetch={false}>
          Edit
        </ButtonLink>
        <Button small disabled={disabled} {...opener("remove")}>
          Remove
        </Button>
      </div>
      <div className="order-last w-full empty:hidden">
        {open === "try" && <TryIt connector={connector} onClose={close} />}
        {open === "remove" && (
          <ConfirmForm
            confirm="Confirm removal"
            look="bad"
            send={() => removeConnectorAction({ id: connector.id })}
            onDone={() => toast(`Removed the connector for ${connector.type}.`)}
            onClose={close}
          >
            <p className="wrap-anywhere">
              Countersign erases the credential, and stops running {connector.type} in{" "}
              {connector.environment}. An agent with a credential of its own can then redeem such a
              grant itself.
            </p>
            <Fallout doing="Removing it" {...summary} />
          </ConfirmForm>
        )}
      </div>
    </>
  );
}
