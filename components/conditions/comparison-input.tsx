import type { ReactNode } from "react";
import { operatorWords, type Comparison, type Operator } from "@/lib/gate/condition-words";
import type { Json } from "@/lib/gate/json";
import { Input } from "../ui/field";
import { ListInput } from "../ui/list-input";
import { noted, within, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";
import { PathInput } from "./path-input";

// Nobody can type a fingerprint, so only a condition that came with one offers that test.
const { fingerprint, ...typable } = operatorWords;
const tests = { ...typable, matches: "matches the pattern", absent: "is absent" };
const withFingerprint = { fingerprint: "is as pinned", ...tests };
const operands = { value: "a value", other: "another field" };
const constants = { true: "true", false: "false", null: "null" };

const takesList = (op: Operator): boolean => op === "in" || op === "notIn";
const takesConstant = (op: Operator): boolean => op === "eq" || op === "ne";
const textOf = (value: Json = ""): string =>
  typeof value === "string" ? value : JSON.stringify(value);

function constantOf(value: Json | undefined): keyof typeof constants | undefined {
  return value === null ? "null" : value === true ? "true" : value === false ? "false" : undefined;
}

/** Another test, with as much of what was typed as that test can take. */
function withTest({ op: was, value, other }: Comparison, op: Operator | "absent"): Comparison {
  if (op === "absent" || op === "exists")
    return { op: "exists", value: op === "absent" ? false : undefined };
  if (other !== undefined && op !== "matches") return { op, other };
  const isKept =
    was !== "exists" && was !== "fingerprint" && (takesConstant(op) || !constantOf(value));
  const items = isKept && value !== undefined ? [value].flat() : [];
  if (takesList(op)) return { op, value: items.length > 0 ? items : undefined };
  return { op, value: items.length > 1 ? items.map(textOf).join(", ") : items[0] };
}

/**
 * A test and what it compares with, as cells for the grid around it. Numbers stay the text that
 * was typed, since conditions compare that as an exact decimal.
 */
export function ComparisonInput({
  value: comparison,
  mistakes,
  onChange,
}: Editing<Comparison>): ReactNode {
  const { op, value, other } = comparison;
  const operand = other === undefined ? (constantOf(value) ?? "value") : "other";
  return (
    <>
      <Options<string>
        label="Test"
        words={op === "fingerprint" ? withFingerprint : tests}
        value={op === "exists" && value === false ? "absent" : op}
        onPick={(test = op) => onChange(withTest(comparison, test as Operator | "absent"))}
      />
      {op === "fingerprint" && (
        <p className="self-end text-sm text-soft sm:col-span-4!">
          The rule holds a fingerprint of this content, and not the content. Any change to it fails
          the test.
        </p>
      )}
      {op !== "exists" && op !== "matches" && op !== "fingerprint" && (
        <Options<string>
          label="Compared with"
          words={takesConstant(op) ? { ...operands, ...constants } : operands}
          value={operand}
          onPick={(picked = "value") => {
            const constant = { true: true, false: false, null: null }[picked];
            onChange(picked === "other" ? { op, other: "" } : { op, value: constant });
          }}
        />
      )}
      {operand === "other" && (
        <PathInput
          label="Other field"
          value={other}
          onPath={(path) => onChange({ op, other: path })}
          {...noted(within(mistakes, "other"))}
        />
      )}
      {operand === "value" && op !== "exists" && op !== "fingerprint" && (
        <Operand value={comparison} mistakes={within(mistakes, "value")} onChange={onChange} />
      )}
    </>
  );
}

function hintFor({ op, value }: Comparison): string | undefined {
  if (op === "matches") return "An RE2 pattern, for the whole text.";
  const looksConstant =
    takesConstant(op) && typeof value === "string" && Object.hasOwn(constants, value);
  return looksConstant ? `This is text. For ${value} itself, see “Compared with”.` : undefined;
}

function Operand({ value: { op, value }, mistakes, onChange }: Editing<Comparison>): ReactNode {
  if (!takesList(op)) {
    return (
      <Input
        label="Value"
        value={textOf(value)}
        onChange={({ target }) => onChange({ op, value: target.value || undefined })}
        {...noted(mistakes, hintFor({ op, value }))}
      />
    );
  }
  const items = Array.isArray(value) ? value : [];
  // A line that was not touched keeps its type.
  const itemOf = (line: string): Json => {
    const known = items.find((item) => textOf(item) === line);
    return known === undefined ? line : known;
  };
  return (
    <ListInput
      label="Values"
      items={items.map(textOf)}
      onItems={(lines) => onChange({ op, value: lines.length > 0 ? lines.map(itemOf) : undefined })}
      {...noted(mistakes, "One to a line.")}
    />
  );
}
