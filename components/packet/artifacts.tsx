"use client";

import type { ReactNode } from "react";
import type { Field } from "@/lib/gate/action-type";
import { describeComparison } from "@/lib/gate/condition-words";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import type { Changed } from "@/lib/packet/revision";
import type { Artifact } from "@/lib/packet/artifacts";
import type { Sheet } from "@/lib/packet/sheet";
import { LongText } from "../ui/folded";
import { Tag } from "../ui/tag";
import { ArtifactView, wideViews, type Setting } from "./artifacts/artifact";
import { Compared } from "./artifacts/change";
import { Code } from "./artifacts/code";
import { Secret } from "./artifacts/secret";
import { FieldRow, FieldTable } from "./field-table";
import { scopeOfSheet } from "./scope-of-sheet";
import { Absent } from "./value";

/** However many rows there are, together they draw a bounded amount at first. */
const shareOf = (rows: unknown[]): number => Math.min(1, 10 / rows.length);

function leeway({ change, within, while: holds }: Field, past?: boolean): string | undefined {
  if (change !== "recheck") return undefined;
  const limits = [within && `stays within ${within} of this`, holds && describeComparison(holds)];
  const lead = past
    ? "It was free to change, on these terms:"
    : "May change before it runs, as long as";
  return `${lead} it ${limits.filter(Boolean).join(" and ")}.`;
}

export function Artifacts({ rows, ...setting }: { rows: Artifact[] } & Setting): ReactNode {
  return (
    <FieldTable>
      {rows.map((artifact) => {
        const { steps, name, field, view, drawnAbove } = artifact;
        return (
          <FieldRow
            key={JSON.stringify(steps)}
            wide={wideViews.includes(view) && !drawnAbove}
            name={
              <>
                <span title={field.name && steps.join(".")}>
                  <LongText first={200}>{name}</LongText>
                </span>{" "}
                {field.destination && <Tag tone="accent">destination</Tag>}
              </>
            }
          >
            {drawnAbove ? (
              <Absent>still as on the old side above</Absent>
            ) : (
              <ArtifactView artifact={artifact} share={shareOf(rows)} {...setting} />
            )}
            {artifact.holdsSecrets && <Secret id={setting.openAs} field={steps.join(".")} />}
            {leeway(field) && <p className="text-sm text-warn">{leeway(field, setting.past)}</p>}
          </FieldRow>
        );
      })}
    </FieldTable>
  );
}

export function Changes({ changes, sheet }: { changes: Changed[]; sheet: Sheet }): ReactNode {
  const scope = scopeOfSheet(sheet);
  // An old amount in a currency that has itself changed would get the wrong sign.
  const sameCurrency = ({ currency }: Field): boolean =>
    !changes.some(({ path }) => path === currency);
  return (
    <FieldTable>
      {changes.map(({ path, name, field, comparison }) => (
        <FieldRow
          key={path}
          wide={comparison?.view === "diff"}
          name={
            <>
              <LongText first={200}>{name}</LongText> {path.startsWith("facts") && <Tag>fact</Tag>}
            </>
          }
        >
          {comparison ? (
            <Compared
              comparison={comparison}
              share={shareOf(changes)}
              say={(amount) =>
                field.show === "money" && sameCurrency(field)
                  ? formatMoney(amount, currencyOf(field, scope))
                  : undefined
              }
            />
          ) : (
            <Absent>a secret, which changed</Absent>
          )}
        </FieldRow>
      ))}
    </FieldTable>
  );
}

export function RawJson({ sheet, more }: { sheet: Sheet; more: string }): ReactNode {
  const { facts, ...action } = scopeOfSheet(sheet);
  return <Code>{JSON.stringify({ action, facts, ...(JSON.parse(more) as object) }, null, 2)}</Code>;
}
