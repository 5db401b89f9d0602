"use client";

import type { ReactNode } from "react";
import type { Retention } from "@/lib/platform/generated/client";
import { Button } from "../ui/button";
import { Section } from "../ui/page";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";
import { Kept } from "./kept";
import { PeriodsForm } from "./periods-form";

/** `types` are those to suggest, and are given only to someone who may edit. */
export function Periods({ rows, types }: { rows: Retention[]; types?: string[] }): ReactNode {
  const { open, close, opener } = usePanels<string>();
  const disabled = !useHydrated();
  const [defaults, own] = [true, false].map((is) =>
    rows.filter(({ type }) => (type === "*") === is),
  );
  const [usual] = defaults ?? [];
  return (
    <Section title="Periods, from the end of a proposal">
      <ul className="divide-y rounded-lg border">
        {[...(defaults ?? []), ...(own ?? [])].map((row) => {
          const name = row === usual ? `Every ${own?.length ? "other " : ""}action type` : row.type;
          return (
            <li key={row.type} aria-label={name} className="grid grid-cols-1 gap-3 p-3">
              <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
                <h3 className="flex-[1_1_12rem] font-semibold wrap-anywhere">{name}</h3>
                <Kept {...row} />
                {types && (
                  <Button small disabled={disabled} {...opener(row.type)}>
                    Change
                  </Button>
                )}
              </div>
              {open === row.type && <PeriodsForm initial={row} onClose={close} />}
            </li>
          );
        })}
      </ul>
      {types && (
        <Button small className="justify-self-start" disabled={disabled} {...opener("")}>
          Set periods for one type
        </Button>
      )}
      {open === "" && usual && <PeriodsForm initial={usual} types={types} onClose={close} />}
    </Section>
  );
}
