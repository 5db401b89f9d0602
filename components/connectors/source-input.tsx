import clsx from "clsx";
import { useId, useRef, type ReactNode } from "react";
import type { LocatedMistake } from "@/lib/action-types/read-document";
import { Text } from "../ui/text";

/** YAML with numbered lines. A mistake marks its line, and leads to it. */
export function SourceInput({
  value,
  mistakes,
  onChange,
}: {
  value: string;
  mistakes: LocatedMistake[];
  onChange: (value: string) => void;
}): ReactNode {
  const id = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  const lines = value.split("\n");

  function select(line: number): void {
    const end = lines.slice(0, line).join("\n").length;
    area.current?.focus();
    area.current?.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  }

  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="text-sm font-semibold">
        Definition
      </label>
      <div className="flex rounded-lg border border-edge bg-card font-mono text-sm leading-5">
        <div
          aria-hidden
          className="rounded-l-lg border-r bg-page py-2 text-right text-soft select-none"
        >
          {lines.map((_, index) => (
            <div
              key={index}
              className={clsx(
                "px-2",
                mistakes.some(({ line }) => line === index + 1) && "bg-bad-wash font-bold text-bad",
              )}
            >
              {index + 1}
            </div>
          ))}
        </div>
        <textarea
          {...{ id, value }}
          ref={area}
          rows={lines.length + 1}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          aria-invalid={mistakes.length > 0 || undefined}
          aria-describedby={`${id}-mistakes`}
          className="min-w-0 flex-1 resize-none overflow-y-hidden rounded-r-lg px-2.5 py-2 -outline-offset-1"
          onChange={({ target }) => onChange(target.value)}
        />
      </div>
      <ul
        id={`${id}-mistakes`}
        aria-label="Mistakes"
        className="grid grid-cols-1 gap-1 text-sm text-bad"
      >
        {mistakes.map(({ line, path, message }, index) => (
          <li key={index}>
            <button type="button" className="font-semibold link" onClick={() => select(line)}>
              Line {line}
            </button>
            <Text>{`${path.length > 0 ? `, ${path.join(".")}` : ""}: ${message}`}</Text>
          </li>
        ))}
      </ul>
    </div>
  );
}
