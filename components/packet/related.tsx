import type { ReactNode } from "react";
import type { Packet } from "@/lib/proposals/packet";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { RowLink } from "./row-link";

export function Related({ packet: { linked, request } }: { packet: Packet }): ReactNode {
  const links = Object.entries({
    Revises: linked.revises,
    "Revised by": linked.revisedBy,
    "Runs only after": linked.after,
  });
  const next = request.run?.next ?? [];
  if (next.length === 0 && links.every(([, row]) => !row)) return null;
  return (
    <Section title="Around it">
      {links.map(
        ([name, row]) =>
          row && (
            <p key={name}>
              <span className="text-soft">{name}:</span> <RowLink row={row} />
            </p>
          ),
      )}
      {next.length > 0 && (
        <p>
          <span className="text-soft">
            The agent says that it will then, outside this decision:
          </span>{" "}
          <Text>{next.join("; ")}</Text>
        </p>
      )}
    </Section>
  );
}
