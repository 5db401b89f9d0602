import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import type { Field } from "@/lib/gate/action-type";
import { describeComparison } from "@/lib/gate/condition-words";
import type { Json, JsonObject } from "@/lib/gate/json";
import { valueAt } from "@/lib/gate/path";
import { phraseOf } from "@/lib/gate/sentence";
import type { Drawing } from "@/lib/packet/safe-html";
import type { Sheet } from "@/lib/packet/sheet";
import { Disclosure } from "../../ui/disclosure";
import { LongText, useFolded } from "../../ui/folded";
import { piecesOf } from "../../ui/hidden-characters";
import { Tag } from "../../ui/tag";
import { Text } from "../../ui/text";
import { scopeOfSheet } from "../scope-of-sheet";
import { Value } from "../value";
import { Code } from "./code";

export function Audience({
  value,
  field,
  sheet,
}: {
  value: Json;
  field: Field;
  sheet: Sheet;
}): ReactNode {
  if (Array.isArray(value) || (typeof value === "string" && /^[^\s@*]+@[^\s@*]+$/.test(value))) {
    return (
      <>
        <p>
          <Tag>frozen list</Tag> Exactly these, and nobody who joins later.
        </p>
        <Value value={value} budget={5} />
      </>
    );
  }
  const size = valueAt(scopeOfSheet(sheet), field.size ?? []);
  const { change = "material", while: ceiling } = sheet.type.fields?.[field.size ?? ""] ?? {};
  const capped = change === "material" || ["lt", "lte", "eq"].includes(ceiling?.op ?? "");
  return (
    <>
      <p>
        <Tag tone="warn">rule, evaluated at send time</Tag>{" "}
        {field.size && size !== undefined && capped ? (
          <>
            It matches{" "}
            <b className="font-semibold">
              <Text>{phraseOf(size)}</Text>
            </b>{" "}
            now, and runs only if that {ceiling ? describeComparison(ceiling) : "is unchanged"}.
          </>
        ) : (
          <b className="font-semibold">It has no ceiling: nothing limits how many it will reach.</b>
        )}
      </p>
      <Value value={value} />
    </>
  );
}

export function Html({ source, drawing }: { source: string; drawing: Drawing }): ReactNode {
  const conceals = drawing.partial || piecesOf(source).some((piece) => typeof piece !== "string");
  return (
    <>
      <div className="h-64 resize-y overflow-hidden rounded-lg border bg-white">
        <iframe
          sandbox=""
          srcDoc={drawing.document}
          referrerPolicy="no-referrer"
          title="The agent’s HTML, drawn in a sandbox"
          className="size-full scheme-light"
        />
      </div>
      {drawing.hosts.length > 0 && (
        <p>
          <span className="text-soft">Its links lead to:</span>{" "}
          <LongText first={500}>{drawing.hosts.join(", ")}</LongText>
        </p>
      )}
      {conceals && (
        <p>
          <Tag tone="warn">the source holds something that the drawing does not show</Tag>
        </p>
      )}
      <Disclosure
        open={conceals}
        summary={
          <span className="text-sm text-soft">
            Source. The drawing scrolls, and leaves out colours, sizes, scripts and remote content.
          </span>
        }
      >
        <Code>{source}</Code>
      </Disclosure>
    </>
  );
}

const bytes = new Intl.NumberFormat("en", {
  notation: "compact",
  style: "unit",
  unit: "byte",
  unitDisplay: "narrow",
});

export function Attachments({ files }: { files: JsonObject[] }): ReactNode {
  const [shown, more] = useFolded(files, "attachment");
  return (
    <>
      {shown.map(({ name = null, ...details }, index) => {
        const { size, sha256, ...others } = details;
        const bound = typeof sha256 === "string" && /^[\da-f]{64}$/i.test(sha256);
        const rest = {
          ...others,
          ...(!bound && sha256 !== undefined && { sha256 }),
          ...(typeof size !== "number" && size !== undefined && { size }),
        };
        return (
          <div key={index} className="flex gap-1.5">
            <Paperclip aria-hidden className="mt-0.75 size-3.5 shrink-0 text-soft" />
            <div className="min-w-0">
              <Value value={name} budget={5} />{" "}
              {typeof size === "number" && (
                <span title={`${size} bytes`} className="text-soft">
                  {bytes.format(size)}
                </span>
              )}{" "}
              {!bound && <Tag tone="warn">not bound by a hash, so its content can change</Tag>}
              {bound && (
                <p className="font-mono text-xs text-soft">
                  SHA-256 <LongText>{sha256}</LongText>
                </p>
              )}
              {Object.keys(rest).length > 0 && <Value value={rest} budget={5} />}
            </div>
          </div>
        );
      })}
      {more}
    </>
  );
}
