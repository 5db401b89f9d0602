"use client";

import { useParams, useRouter, useSearchParams } from "next/navigation";
import {
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ReactNode,
} from "react";
import type { Inbox } from "@/lib/proposals/inbox";
import { useChanges } from "./use-changes";

type LiveInbox = Inbox & { open?: { id?: string; version?: number } };

interface InboxState {
  inbox: LiveInbox;
  /** Whether the last attempt to reach the server failed. */
  offline: boolean;
  /** The id of the packet on screen. */
  openId?: string;
  /** The address of a packet, or of the inbox, that keeps the list as it is. */
  hrefOf: (id?: string) => string;
  reload: () => void;
}

const Context = createContext<InboxState | undefined>(undefined);

export function useInbox(): InboxState {
  const state = use(Context);
  if (!state) throw new Error("The inbox is only known to signed-in pages.");
  return state;
}

/** Keeps the list and its counts current, without touching the packet that is being read. */
export function InboxProvider({
  initial,
  children,
}: {
  initial: Inbox;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  const query = useSearchParams().toString();
  const { id: openId } = useParams<{ id?: string }>();
  const [inbox, setInbox] = useState<LiveInbox>(initial);
  const [offline, setOffline] = useState(false);
  const asked = useRef(0);
  const answered = useRef(0);

  async function load(): Promise<void> {
    const turn = ++asked.current;
    try {
      const response = await fetch(`/inbox/rows?${query}&open=${openId ?? ""}`);
      if (response.status === 401) return router.refresh();
      const loaded = (await response.json()) as LiveInbox;
      if (turn < answered.current) return;
      answered.current = turn;
      setInbox(loaded);
      setOffline(false);
    } catch {
      setOffline(true);
    }
  }
  const reload = (): void => void load();
  const reloadNow = useEffectEvent(reload);
  useEffect(() => reloadNow(), [query]);
  useChanges(reload);

  const hrefOf = (id?: string): string =>
    (id ? `/proposals/${id}` : "/inbox") + (query && `?${query}`);
  return <Context value={{ inbox, offline, openId, hrefOf, reload }}>{children}</Context>;
}
