"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent } from "react";
import { useInbox } from "./inbox-context";

/** Draws the packet again when something on it has changed, and for no other reason. */
export function KeepCurrent({ id, token }: { id: string; token: string }): null {
  const router = useRouter();
  const { inbox, followedId, follow, hrefOf, reload } = useInbox();
  const latest = inbox.open?.id === id ? inbox.open : undefined;

  // Going back shows a packet as it was, so each is checked on arrival.
  const arrive = useEffectEvent(() => {
    reload();
    if (document.activeElement === document.body) document.querySelector("article")?.focus();
  });
  useEffect(() => arrive(), [id]);

  const catchUp = useEffectEvent(() => {
    if (followedId === id && latest?.revisedBy) {
      follow(undefined);
      router.replace(hrefOf(latest.revisedBy));
    } else if (latest?.token !== undefined && latest.token !== token) {
      router.refresh();
    }
  });
  useEffect(() => catchUp(), [latest?.token, followedId]);
  return null;
}
