import {
  useCallback,
  useDeferredValue,
  useMemo,
  useState,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
} from "react";
import { nameOf, type Field } from "@/lib/gate/action-type";
import type { Json } from "@/lib/gate/json";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { narrowable, narrowed, type Narrowing } from "@/lib/gate/narrow";
import { valueAt } from "@/lib/gate/path";
import { sentenceParts, textOf } from "@/lib/gate/sentence";
import { typedAmount } from "@/lib/gate/typed-value";
import type { Sheet } from "@/lib/packet/sheet";
import { describeTotal } from "../packet/artifacts/totals";
import { scopeOfSheet } from "../packet/scope-of-sheet";
import { Input } from "../ui/field";
import { Effect } from "./confirmation";
import { consent, GrantEffect, Terms } from "./grant-panels";
import { ItemPicker, type Unticked } from "./item-picker";
import { Panel, type PanelProps } from "./panel";
import { StepUp } from "./step-up";
import { Tally } from "./tally";
import { useDetour } from "./use-detour";
import { decisionWords } from "./words";

const none: Unticked = new Set();

const mapValues = <From, To>(
  all: Record<string, From>,
  map: (one: From) => To,
): Record<string, To> =>
  Object.fromEntries(Object.entries(all).map(([key, one]) => [key, map(one)]));

export function NarrowPanel(props: PanelProps): ReactNode {
  const { sheet } = props.subject;
  const scope = scopeOfSheet(sheet);
  const { unsent, keep, onClose } = useDetour("narrow", props);
  const [lower, setLower] = useState(unsent?.lower ?? {});
  const [unticked, setUnticked] = useState(() =>
    mapValues(unsent?.unticked ?? {}, (positions): Unticked => new Set(positions)),
  );

  const narrowing = useMemo((): Narrowing => {
    const kept = Object.entries(unticked).map(([path, left]) => {
      const positions = [...(valueAt(scope, path) as Json[]).keys()];
      return [path, positions.filter((position) => !left.has(position))] as const;
    });
    return { lower, keep: Object.fromEntries(kept) };
  }, [lower, unticked, scope]);
  // The gate's own proof, as a preview. The server does it again.
  const asked = useDeferredValue(narrowing);
  const preview = useMemo(() => narrowed(sheet.type, scope, asked), [sheet, scope, asked]);
  const parts = sentenceParts(sheet.type, "params" in preview ? { ...scope, ...preview } : scope);

  return (
    <Panel
      {...props}
      onClose={onClose}
      words={decisionWords.narrow}
      sentence={textOf(parts)}
      send={(typed) => consent(props.subject, typed, { kind: "narrow", ...narrowing })}
    >
      <StepUp
        kind="narrow"
        subject={props.subject}
        onLeave={(terms) =>
          keep({ ...terms, lower, unticked: mapValues(unticked, (left) => [...left]) })
        }
      />
      {narrowable(sheet.type, scope).map(([path, field]) => {
        if (field.narrow === "subset") {
          return (
            <Subset
              key={path}
              {...{ sheet, path, field, setUnticked }}
              unticked={unticked[path] ?? none}
            />
          );
        }
        const [amount, currency] = [valueAt(scope, path), currencyOf(field, scope)];
        return (
          <Input
            key={path}
            label={nameOf(sheet.type, path)}
            hint={`Less than ${formatMoney(amount, currency) ?? typedAmount(amount)}${currency ? `, in ${currency.code}` : ""}.`}
            inputMode="decimal"
            autoComplete="off"
            className="max-w-64"
            value={lower[path] ?? typedAmount(amount, currency)}
            onChange={(event) => setLower({ ...lower, [path]: event.target.value })}
          />
        );
      })}
      <Tally kind="narrow" subject={props.subject} />
      {"problem" in preview ? (
        <Effect>
          <span className="text-soft">{preview.problem}</span>
        </Effect>
      ) : (
        <GrantEffect subject={props.subject} parts={parts} />
      )}
      <Terms kind="narrow" subject={props.subject} unsent={unsent} />
    </Panel>
  );
}

function Subset({
  sheet,
  path,
  field,
  unticked,
  setUnticked,
}: {
  sheet: Sheet;
  path: string;
  field: Field;
  unticked: Unticked;
  setUnticked: Dispatch<SetStateAction<Record<string, Unticked>>>;
}): ReactNode {
  const scope = scopeOfSheet(sheet);
  const items = valueAt(scope, path) as Json[]; // `narrowable` offers a subset only of a list.
  const kept = items.filter((_, position) => !unticked.has(position));
  const counts = `${kept.length.toLocaleString("en")} of ${items.length.toLocaleString("en")} kept`;
  const onChange = useCallback(
    (change: (before: Unticked) => Unticked) =>
      setUnticked((all) => ({ ...all, [path]: change(all[path] ?? none) })),
    [path, setUnticked],
  );
  const summary = [counts, describeTotal(kept, field, scope)].filter(Boolean).join(", ");
  return <ItemPicker name={nameOf(sheet.type, path)} {...{ items, unticked, summary, onChange }} />;
}
