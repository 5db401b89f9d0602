import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button";
import { ListInput } from "../../ui/list-input";
import { noted, type Editing } from "../../ui/mistakes";

const mostOffered = 6;

/** Names that are typed, or picked from the known ones, which narrow to what is being typed. */
export function NamesInput({
  label,
  hint,
  known,
  value: names,
  mistakes,
  onChange,
}: Editing<string[]> & { label: string; hint: string; known: string[] }): ReactNode {
  const last = names.at(-1);
  const others = known.filter((name) => !names.includes(name));
  const completions =
    last && !known.includes(last) ? others.filter((name) => name.includes(last)) : [];
  const [offered, kept] =
    completions.length > 0 ? [completions, names.slice(0, -1)] : [others, names];
  return (
    <div className="grid min-w-0 grid-cols-1 content-start gap-1.5">
      <ListInput inline label={label} items={names} onItems={onChange} {...noted(mistakes, hint)} />
      <div className="flex flex-wrap items-center gap-1.5 empty:hidden">
        {offered.slice(0, mostOffered).map((name) => (
          <Button
            key={name}
            small
            aria-label={`Add ${name}`}
            className="max-w-full font-normal"
            onClick={() => onChange([...kept, name])}
          >
            <Plus aria-hidden className="size-3! shrink-0 text-soft" />
            <span className="truncate">{name}</span>
          </Button>
        ))}
        {offered.length > mostOffered && (
          <span className="text-sm text-soft">
            Type to find {offered.length - mostOffered} more.
          </span>
        )}
      </div>
    </div>
  );
}
