"use client";

import { useParams, useRouter, useSearchParams } from "next/navigation";
import { createContext, use, useState, type ReactNode } from "react";
import useSWR from "swr";
import type { Freshness } from "@/lib/packet/precedents";
import type { Inbox } from "@/lib/proposals/inbox";
import { useAnnouncements } from "./announcements";
import { useChanges } from "./use-changes";

type LiveInbox = Inbox & { open?: { id?: string } & Partial<Freshness> };

interface InboxState {
  inbox: LiveInbox;
  /** Whether the last attempt to reach the server failed. */
  offline: boolean;
  /** The id of the packet on screen. */
  openId?: string;
  /** The address of a packet, or of the inbox, that keeps the list as it is. */
  hrefOf: (id?: string) => string;
  reload: () => void;
  /** The proposal whose revision the reviewer is waiting to be taken to. */
  followedId?: string;
  follow: (id: string | undefined) => void;
}

const Context = createContext<InboxState | undefined>(undefined);

export function useInbox(): InboxState {
  const state = use(Context);
  if (!state) throw new Error("The inbox is only known to signed-in pages.");
  return state;
}

/** Keeps the list and its counts current, without touching the packet that is being read. */
export function InboxProvider({
  viewerId,
  initial,
  children,
}: {
  viewerId: string;
  initial: Inbox;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  const query = useSearchParams().toString();
  const { id: openId } = useParams<{ id?: string }>();

  async function load(): Promise<LiveInbox> {
    const response = await fetch(`/inbox/rows?${query}&open=${openId ?? ""}`);
    if (response.status === 401) router.refresh();
    return (await response.json()) as LiveInbox;
  }
  const live = useSWR<LiveInbox, unknown>([viewerId, query], load, {
    keepPreviousData: true,
    dedupingInterval: 0,
  });
  const [inbox, offline] = [live.data ?? initial, live.error !== undefined];
  const reload = (): void => void live.mutate();
  useChanges(reload);
  useAnnouncements(inbox);
  const [followedId, follow] = useState<string>();

  const hrefOf = (id?: string): string =>
    (id ? `/proposals/${id}` : "/inbox") + (query && `?${query}`);
  return (
    <Context value={{ inbox, offline, openId, hrefOf, reload, followedId, follow }}>
      {children}
    </Context>
  );
}
