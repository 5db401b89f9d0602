"use client";

import type { ReactNode } from "react";
import type { Json } from "@/lib/gate/json";
import { useFolded } from "../ui/folded";
import { Text } from "../ui/text";
import { Value } from "./value";

export function FieldTable({ children }: { children: ReactNode }): ReactNode {
  return <dl className="divide-y rounded-lg border">{children}</dl>;
}

export function FieldRow({ name, children }: { name: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[minmax(0,28%)_minmax(0,1fr)] gap-3 px-3 py-1.75">
      <dt className="text-soft">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Every field of an object, by the name that it really has. */
export function Fields({ json }: { json: string }): ReactNode {
  const [shown, more] = useFolded(
    Object.entries(JSON.parse(json) as Record<string, Json>),
    "field",
    100,
  );
  return (
    <>
      <FieldTable>
        {shown.map(([key, value]) => (
          <FieldRow key={key} name={<Text>{key}</Text>}>
            <Value value={value} />
          </FieldRow>
        ))}
      </FieldTable>
      {more}
    </>
  );
}
