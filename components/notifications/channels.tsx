"use client";

import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Settings } from "@/lib/notifications/channel-input";
import type { ChannelSummary, Filters } from "@/lib/notifications/log";
import { Button } from "../ui/button";
import { usePanels } from "../ui/use-panels";
import { ChannelForm } from "./channel-form";
import { ChannelRow } from "./channel-row";

const additions = [
  ["email", "Add email"],
  ["slack", "Add Slack"],
  ["webhook", "Add a webhook"],
] as const;

export function Channels({
  channels,
  filters,
}: {
  channels: ChannelSummary[];
  filters: Filters;
}): ReactNode {
  const { open, close, opener } = usePanels<Settings["kind"]>();
  const [fresh, setFresh] = useState<{ id: string; secret?: string }>();
  const hasEmail = channels.some(({ settings }) => settings.kind === "email");
  return (
    <>
      {channels.length > 0 && (
        <ul aria-label="Channels" className="divide-y rounded-xl border">
          {channels.map((channel) => (
            <ChannelRow
              key={channel.id}
              {...{ channel, filters }}
              secret={fresh?.id === channel.id ? fresh.secret : undefined}
              onSecret={(secret) => setFresh({ id: channel.id, secret })}
            />
          ))}
        </ul>
      )}
      <div className="flex flex-wrap gap-2">
        {additions
          .filter(([kind]) => kind !== "email" || !hasEmail)
          .map(([kind, name]) => (
            <Button key={kind} {...opener(kind)}>
              <Plus aria-hidden /> {name}
            </Button>
          ))}
      </div>
      {open && (
        <ChannelForm
          key={open}
          settings={{ kind: open }}
          filters={filters}
          onDone={setFresh}
          onClose={close}
        />
      )}
    </>
  );
}
