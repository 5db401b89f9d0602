import type { ReactNode } from "react";
import type { ItemOutcome } from "@/lib/gate/content";
import type { JsonObject } from "@/lib/gate/json";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { valueAt } from "@/lib/gate/path";
import { momentOf } from "@/lib/gate/clocks";
import type { Artifact } from "@/lib/packet/artifacts";
import type { Sheet } from "@/lib/packet/sheet";
import { Time } from "../../ui/time";
import { ExternalLink } from "../external-link";
import { scopeOfSheet } from "../scope-of-sheet";
import { Absent, JsonValue, Value } from "../value";
import { Compared } from "./change";
import { Code, Command } from "./code";
import { Patch } from "./diff";
import { Attachments, Audience, Html } from "./message";
import { Money } from "./money";
import { Secret } from "./secret";
import { Table } from "./table";

export interface Setting {
  sheet: Sheet;
  /** The proposal's id, if the viewer may open its secrets. */
  openAs?: string;
  items?: ItemOutcome[];
  /** It has run, or never will. */
  past?: boolean;
}

export const wideViews: Artifact["view"][] = [
  "diff",
  "patch",
  "table",
  "html",
  "code",
  "command",
  "body",
];

/** The server chose the view only if the value has the shape for it, hence the casts. */
export function ArtifactView({
  artifact,
  share,
  sheet,
  openAs,
  items,
}: { artifact: Artifact; share: number } & Setting): ReactNode {
  const scope = scopeOfSheet(sheet);
  const { field, steps } = artifact;
  const value = valueAt(scope, steps) ?? null;
  const plain = <Value value={value} budget={300 * share} />;
  switch (artifact.view) {
    case "secret":
      return <Secret id={openAs} field={steps.join(".")} />;
    case "default":
      return (
        <div>
          <Absent>not given, so the tool may use its default:</Absent>{" "}
          <JsonValue json={artifact.assumed ?? "null"} />
        </div>
      );
    case "diff":
    case "change":
      return (
        <>
          <Compared
            comparison={artifact}
            share={share}
            say={(amount) =>
              field.show === "money" ? formatMoney(amount, currencyOf(field, scope)) : undefined
            }
          />
          {artifact.also && (
            <ArtifactView artifact={{ ...artifact, view: artifact.also }} {...{ share, sheet }} />
          )}
        </>
      );
    case "money":
      return <Money {...{ value, field, scope }} />;
    case "time":
      return Number.isNaN(momentOf(value)) ? (
        <div>{plain}</div>
      ) : (
        <div>
          <Time at={value as string} /> <span className="text-soft">({plain})</span>
        </div>
      );
    case "link":
      return (
        <div>
          <ExternalLink href={value as string} />
        </div>
      );
    case "table":
      return <Table rows={value as JsonObject[]} {...{ field, scope, items, share }} />;
    case "code":
      return <Code>{value as string}</Code>;
    case "patch":
      return <Patch patch={value as string} share={share} />;
    case "command":
      return <Command command={value as string | string[]} />;
    case "audience":
      return <Audience {...{ value, field, sheet }} />;
    case "subject":
      return <div className="font-semibold">{plain}</div>;
    case "body":
      return <div className="rounded-lg bg-page px-3 py-2">{plain}</div>;
    case "html":
      return <Html source={value as string} drawing={artifact} />;
    case "attachments":
      return <Attachments files={value as JsonObject[]} />;
    case "text":
    case "list":
    case "sender":
      return <div>{plain}</div>;
  }
}
