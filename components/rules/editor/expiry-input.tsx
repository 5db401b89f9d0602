import { useState, type ReactNode } from "react";
import { day, hour, later } from "@/lib/gate/clocks";
import { Button } from "../../ui/button";
import { Input } from "../../ui/field";
import { noted, type Editing } from "../../ui/mistakes";
import { useHydrated } from "../../ui/use-hydrated";

const spans = { "an hour": hour, "a day": day, "30 days": 30 * day, "a year": 365 * day };

const written = (time: Date): string => time.toISOString().replace(/\.\d+Z$/, "Z");
const momentIn = (local: string): string | undefined =>
  Date.parse(local) ? written(new Date(local)) : undefined;

function inLocalTime(moment: string): string {
  const time = new Date(moment);
  return written(later(time, -time.getTimezoneOffset() * 60)).slice(0, 16);
}

/** A moment, shown in the reader's own zone, which only their browser knows. */
export function ExpiryInput({
  hint,
  value,
  mistakes,
  onChange,
}: Editing<string | undefined> & { hint: string }): ReactNode {
  const [typed, setTyped] = useState("");
  const shown = useHydrated() && value ? inLocalTime(value) : "";
  return (
    <div className="grid min-w-0 grid-cols-1 content-start gap-1.5">
      <Input
        label="Expires"
        type="datetime-local"
        max="9999-12-30T00:00"
        value={momentIn(typed) === value ? typed : shown}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(momentIn(target.value));
        }}
        {...noted(mistakes, hint)}
      />
      <div className="flex flex-wrap gap-1.5">
        {Object.entries(spans).map(([words, seconds]) => (
          <Button
            key={words}
            small
            className="font-normal"
            onClick={() => onChange(written(later(new Date(), seconds)))}
          >
            In {words}
          </Button>
        ))}
      </div>
    </div>
  );
}
