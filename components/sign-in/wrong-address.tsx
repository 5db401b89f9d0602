"use client";

import type { ReactNode } from "react";
import { Notice } from "../ui/notice";
import { useHydrated } from "../ui/use-hydrated";

/** Only the browser knows which address it used, and forms work on one alone. */
export function WrongAddress({ url }: { url: string }): ReactNode {
  if (!useHydrated() || location.origin === url) return null;
  return (
    <Notice tone="warn" role="alert">
      Signing in works only at{" "}
      <a href={url} className="link">
        {url}
      </a>
      . To use this address instead, start Countersign with{" "}
      <code>COUNTERSIGN_URL={location.origin}</code>.
    </Notice>
  );
}
