"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import type { Pair } from "@/lib/packet/match";
import { Absent, JsonValue } from "../packet/value";
import { LongText, useFolded } from "../ui/folded";
import { Tag } from "../ui/tag";

const cell = "px-3 py-1.75 text-left align-top font-normal @max-lg:px-2";

export function SideBySide({ pairs, sides }: { pairs: Pair[]; sides: string[] }): ReactNode {
  const [shown, more] = useFolded(pairs, "field", 25);
  return (
    <>
      <div className="overflow-hidden rounded-lg border">
        <table className="w-full table-fixed">
          <thead className="bg-page text-sm">
            <tr>
              {["Field", ...sides].map((name) => (
                <th key={name} scope="col" className={clsx(cell, "font-semibold first:w-[28%]")}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ name, fact, approved, executed, differs }, index) => (
              <tr key={index} className="border-t">
                <th scope="row" className={clsx(cell, "text-soft")}>
                  <LongText first={200}>{name}</LongText> {fact && <Tag>fact</Tag>}{" "}
                  {differs && <Tag tone="warn">differs</Tag>}
                </th>
                {[approved, executed].map((json, side) => (
                  <td key={side} className={clsx(cell, differs && "bg-warn-wash")}>
                    {json ? <JsonValue json={json} budget={20} /> : <Absent>not set</Absent>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
