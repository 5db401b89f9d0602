import type { ReactNode } from "react";
import { mostInRun, type Packet } from "@/lib/packet/packet";
import { LongText } from "../ui/folded";
import { Section } from "../ui/page";
import { RowLink } from "./row-link";

export function Related({ packet: { linked, run } }: { packet: Packet }): ReactNode {
  const links = [
    ...Object.entries({
      Revises: linked.revises,
      "Revised by": linked.revisedBy,
      "Runs only after": linked.after,
    }),
    ...linked.run.map((row) => ["In the same run", row] as const),
  ].flatMap(([name, row]) => (row ? [{ name, row }] : []));
  const next = run?.next ?? [];
  if (next.length === 0 && links.length === 0) return null;
  return (
    <Section title="Around it, and not covered by this decision">
      {links.map(({ name, row }) => (
        <p key={name + row.id}>
          <span className="text-soft">{name}:</span> <RowLink row={row} />
        </p>
      ))}
      {linked.run.length === mostInRun && (
        <p className="text-soft">
          Those are the run’s latest {mostInRun}. The history has any earlier ones.
        </p>
      )}
      {next.length > 0 && (
        <p>
          <span className="text-soft">The agent says that it will then:</span>{" "}
          <LongText first={600}>{next.join("; ")}</LongText>
        </p>
      )}
    </Section>
  );
}
