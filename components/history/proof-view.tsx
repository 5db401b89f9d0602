import type { ReactNode } from "react";
import type { ProofStatus } from "@/lib/history/proof-status";
import { DownloadLink } from "../ui/button";
import { Notice } from "../ui/notice";
import { Part } from "../ui/part";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";
import { VerifyNow } from "./proof-buttons";

const entriesIn = (count: number): string =>
  `${count.toLocaleString("en")} ${count === 1 ? "entry" : "entries"}`;

function Verification({ verification }: ProofStatus): ReactNode {
  if (!verification) return <Notice tone="plain">The log has not been verified yet.</Notice>;
  const { at, entries, problem } = verification;
  return problem ? (
    <Notice tone="bad" role="alert">
      <b>Verification failed</b> at <Time at={at} />. {problem} Keep a copy of the database as it
      is, and compare it with a backup.
    </Notice>
  ) : (
    <Notice tone="good" role="status">
      <b>Verified</b> at <Time at={at} />: {entriesIn(entries)}, all as signed. The decision records
      agree with the log.
    </Notice>
  );
}

export function ProofView(status: ProofStatus): ReactNode {
  const { stopped, latest, sentAt } = status;
  return (
    <>
      {stopped && (
        <Notice tone="bad" role="alert">
          <b>Sealing has stopped.</b> {stopped}
        </Notice>
      )}
      <Part title="Last verification" lead="The server checks its own log once a day.">
        <Verification {...status} />
        <VerifyNow />
      </Part>
      {latest && (
        <>
          <Part
            title="Checkpoint"
            lead="Keep one where this server's operators cannot reach it. Only a copy held elsewhere exposes a rewrite."
          >
            <p>
              It covers {entriesIn(latest.size)}, and was signed at <Time at={latest.signedAt} />.
            </p>
            <Snippet label="Latest checkpoint">{latest.checkpoint}</Snippet>
            <div>
              <DownloadLink href="/history/proof/checkpoint">Download checkpoint</DownloadLink>
            </div>
            {sentAt ? (
              <p className="text-soft">
                One was last sent out at <Time at={sentAt} />.
              </p>
            ) : (
              <Notice tone="warn">
                No checkpoint has been sent out lately. Once an admin adds a channel in Settings →
                Notifications, they go hourly by webhook and daily by email.
              </Notice>
            )}
          </Part>
          <Part
            title="Check it yourself"
            lead="An operator makes an export with countersign audit export. Verifying it, or a receipt, needs no server."
          >
            <Snippet label="Public key">{latest.key}</Snippet>
            <Snippet label="Command">
              {`countersign audit verify FILE --checkpoint EARLIER.txt \\\n  --key '${latest.key}'`}
            </Snippet>
          </Part>
        </>
      )}
    </>
  );
}
