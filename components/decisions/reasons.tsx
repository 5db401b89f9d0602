import type { ReactNode } from "react";
import { reasons, type Reason } from "@/lib/gate/content";
import { Choices, TextArea } from "../ui/field";
import type { Typed } from "../ui/form";

const names: Record<Reason, string> = {
  wrong_source: "Wrong source",
  too_broad: "Too broad",
  wrong_target: "Wrong or unclear target",
  tone: "Tone",
  missing_evidence: "Missing evidence",
  against_policy: "Against policy",
  person_will_do_it: "A person will do it",
  other: "Other",
};

export function typedReasons({ text, list }: Typed): { reasons: Reason[]; note: string } {
  return {
    reasons: list("reasons").filter((code): code is Reason => code in reasons),
    note: text("note"),
  };
}

/** Where they are `needed`, either a code or a note will do. */
export function Reasons({ needed }: { needed?: boolean }): ReactNode {
  const optional = needed ? "" : " (optional)";
  return (
    <>
      <Choices legend={`What is wrong${optional}`} className="flex flex-wrap gap-1.5">
        {Object.entries(names).map(([code, name]) => (
          <label
            key={code}
            className="flex min-h-8 cursor-pointer items-center gap-1.5 rounded-lg border bg-card px-2 text-sm has-checked:border-accent has-checked:bg-accent-wash"
          >
            <input type="checkbox" name="reasons" value={code} />
            {name}
          </label>
        ))}
      </Choices>
      <TextArea
        label={`Reason, in your words${optional}`}
        name="note"
        rows={1}
        maxLength={4000}
        hint="The agent is told. A note is never a condition."
      />
    </>
  );
}
