import { use, useRef, type ReactNode } from "react";
import { KnownPaths } from "../conditions/path-input";
import { TextArea } from "../ui/field";
import { noted, type Editing } from "../ui/mistakes";

/** A sentence, with a menu that puts a field's placeholder where the caret is. */
export function SentenceInput({
  label,
  hint,
  value = "",
  mistakes,
  onChange,
}: Editing<string | undefined> & { label: string; hint: string }): ReactNode {
  const paths = use(KnownPaths);
  const area = useRef<HTMLTextAreaElement>(null);
  function insert(path: string): void {
    const input = area.current;
    if (!input) return;
    input.setRangeText(`{${path}}`, input.selectionStart, input.selectionEnd, "end");
    input.focus();
    onChange(input.value);
  }
  return (
    <div className="relative">
      <TextArea
        ref={area}
        className="[&_textarea]:field-sizing-content [&_textarea]:min-h-14"
        label={label}
        value={value}
        onChange={({ target }) => onChange(target.value || undefined)}
        {...noted(mistakes, hint)}
      />
      <select
        aria-label={`Insert a field into “${label}”`}
        value=""
        onChange={({ target }) => insert(target.value)}
        className="absolute -top-1 right-0 h-6 w-26 cursor-pointer rounded bg-card text-sm text-accent disabled:hidden"
      >
        <option value="" hidden>
          Insert a field
        </option>
        {paths.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
    </div>
  );
}
