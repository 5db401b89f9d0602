import type { ReactNode } from "react";
import type { Sends } from "@/lib/packet/sending";
import { Time } from "../ui/time";
import { FieldRow } from "./field-table";

/** Of a guarded tool, Countersign knows when it let it run, and not when a request left. */
export function SendRows({
  sends: { times, idempotencyKey, lost },
  byConnector,
}: {
  sends: Sends;
  byConnector: boolean;
}): ReactNode {
  return (
    <>
      <FieldRow
        name={`${byConnector ? "Sent" : "Started"}${times.length > 1 ? ` ${times.length} times` : ""}`}
      >
        {lost ? (
          "Not on record. If it was, that was between the backup and the restore."
        ) : (
          <ol>
            {times.map((at) => (
              <li key={at}>
                <Time at={at} />{" "}
                <span className="text-sm whitespace-nowrap text-soft tabular-nums">
                  ({at.slice(11, 19)} UTC)
                </span>
              </li>
            ))}
          </ol>
        )}
      </FieldRow>
      <FieldRow name="Idempotency key">
        <code className="font-mono text-sm wrap-anywhere select-all">{idempotencyKey}</code>
      </FieldRow>
    </>
  );
}
