"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { setRouteEnabledAction } from "@/app/(signed-in)/settings/routes/actions";
import { useToast } from "../shell/toasts";
import { Button, ButtonLink } from "../ui/button";
import { Problem } from "../ui/notice";
import { useAction } from "../ui/use-action";
import { useHydrated } from "../ui/use-hydrated";
import { editRouteUrl } from "./route-url";

export function RouteControls({ name, enabled }: { name: string; enabled: boolean }): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();

  function announce(): void {
    toast(
      enabled
        ? `Disabled ${name}. Pending proposals no longer need it.`
        : `Enabled ${name}. Unused grants that do not satisfy it are revoked.`,
    );
    router.refresh();
  }

  return (
    <>
      <div className="flex gap-2">
        <ButtonLink small href={editRouteUrl(name)} prefetch={false}>
          Edit
        </ButtonLink>
        <Button
          small
          disabled={!useHydrated()}
          aria-disabled={busy || undefined}
          onClick={() => run(() => setRouteEnabledAction({ name, enabled: !enabled }), announce)}
        >
          {enabled ? "Disable" : "Enable"}
        </Button>
      </div>
      <div className="w-full empty:hidden">
        <Problem>{problem}</Problem>
      </div>
    </>
  );
}
