"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useInbox } from "./inbox-context";

/** Draws the packet again when its own proposal changes, and for no other reason. */
export function KeepCurrent({ id, version }: { id: string; version: number }): null {
  const router = useRouter();
  const { open } = useInbox().inbox;
  const latest = open?.id === id ? (open.version ?? 0) : 0;
  useEffect(() => {
    if (latest > version) router.refresh();
  }, [latest, version, router]);
  return null;
}
