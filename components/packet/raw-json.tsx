"use client";

import type { ReactNode } from "react";
import { LongText } from "../ui/folded";

export function RawJson({ json }: { json: string }): ReactNode {
  return (
    <div dir="ltr" className="rounded-lg bg-page p-3 font-mono text-sm text-ink">
      <LongText>{JSON.stringify(JSON.parse(json), null, 2)}</LongText>
    </div>
  );
}
