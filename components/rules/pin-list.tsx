"use client";

import type { ReactNode } from "react";
import { LongText, useFolded } from "../ui/folded";

/** An agent wrote these, so each stands inside a broken line. */
export function PinList({ pins }: { pins: string[] }): ReactNode {
  const [shown, more] = useFolded(pins, "pin", 4);
  return (
    <>
      <ul aria-label="Pinned to" className="grid grid-cols-1 gap-1 text-sm">
        {shown.map((pin, index) => (
          <li key={index} className="rounded-md border border-dashed border-edge px-2 py-1">
            <LongText first={300}>{pin}</LongText>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
