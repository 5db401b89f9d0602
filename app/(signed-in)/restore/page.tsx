import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { Acknowledge } from "@/components/restore/acknowledge";
import { WhatWasLost } from "@/components/restore/what-was-lost";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { lostInterval } from "@/lib/agents/lost-interval";

export const metadata: Metadata = { title: "Restore" };

export default async function RestorePage(): Promise<ReactNode> {
  const { roles } = await requireViewer();
  const lost = await lostInterval();
  if (!lost) {
    return (
      <Page title="Restore" lead="No restore awaits an acknowledgement.">
        <Link href="/agents" prefetch={false} className="link">
          See which agents are active
        </Link>
      </Page>
    );
  }
  return (
    <Page
      title="Restored from a backup"
      lead="Every agent is paused until an admin acknowledges the lost interval."
    >
      <div className="grid max-w-3xl grid-cols-1 gap-6">
        <WhatWasLost {...lost} />
        {roles.includes("admin") ? (
          <Acknowledge />
        ) : (
          <Notice tone="plain">
            Only an admin can acknowledge this. Tell one what you changed in that time.
          </Notice>
        )}
      </div>
    </Page>
  );
}
