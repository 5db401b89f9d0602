import Link from "next/link";
import type { ReactNode } from "react";
import { isGranted } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/packet/packet";
import type { Precedent } from "@/lib/packet/precedents";
import { editorUrl } from "../action-types/editor-url";
import { ruleFromUrl } from "../rules/rule-url";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { allOf } from "../ui/words";
import { Explanation } from "./explanation";
import { Incident } from "./incident";
import { RowLink } from "./row-link";
import { RuleName } from "./rule-name";
import { SheetWarnings } from "./sheet-body";
import { doneByRule, lookOf, modeNames, ruleBehind } from "./status";
import { WhoDecides } from "./who-decides";
import { WhyAsked } from "./why-asked";

function meaningOf({
  proposal: { status, mode, narrowed, ruleId },
  feedback,
  agent,
  linked,
  connection,
  timeline,
}: Packet): string {
  const what = mode === "live" ? "it" : `the ${modeNames[mode]}`;
  const caveat = mode === "live" ? "" : " The action itself has not been done.";
  const executor = connection ? "Countersign" : "The agent";
  // A person's finding is not the executor's word, and it may have been sent more than once.
  if (timeline.some(({ type }) => type === "execution.reconciled"))
    return `The outcome was unknown, and this is what the agent’s owner found.${caveat}`;
  switch (status) {
    case "approved":
    case "narrowed":
    case "dry_run_only":
    case "draft_only":
      return `${executor} ${connection ? "will" : "may"} run ${what} once, and has not yet.${caveat}`;
    case "executing":
      return `${executor} is running ${what} now.${caveat}`;
    case "unknown":
      return `Nobody knows whether ${what} happened. Nothing with the same effect can run until ${agent.owner} reconciles it, or ${connection ? "Countersign finds out" : "the agent reports"}.`;
    case "succeeded":
      return (
        caveat.trim() || `It ran once, as ${narrowed ? "narrowed" : ruleId ? "proposed" : "shown"}.`
      );
    case "failed":
      return `${executor} attempted ${what}, and that failed.${caveat}`;
    case "partial":
      return `${executor} ran ${what} once, and only some of it succeeded.${caveat}`;
    case "revision_requested":
      if (linked.revisedBy) return "Nothing ran, and the agent has sent a revision.";
      return feedback?.code === "edited"
        ? "Nothing ran. Waiting for the agent to propose the edit."
        : "Nothing ran. The agent may send a revision.";
    case "rejected":
      return "Nothing ran.";
    default:
      return feedback?.message ?? "";
  }
}

/** How it went, and who or what decided so. */
function Result({ packet }: { packet: Packet }): ReactNode {
  const { proposal, timeline, grounds, deciders, may } = packet;
  const { status, mode, redeemedAt } = proposal;
  const [name, tone] = lookOf(status, mode);
  const rule = ruleBehind(status, grounds);
  const by = timeline.find(({ type, code }) => type === `proposal.${status}` && !code)?.by;
  const meaning = <Text>{meaningOf(packet)}</Text>;
  return (
    <Notice tone={tone} role="status">
      <b>
        {rule ? (
          <>
            {doneByRule(status)} by the rule <RuleName {...rule} linked={may.openRules} />
          </>
        ) : isGranted(status) && deciders.approvers.length > 1 ? (
          <>
            {name}
            {status === "approved" ? " by" : ", with the approval of"}{" "}
            <Text>{allOf(deciders.approvers)}</Text>
          </>
        ) : by && !redeemedAt ? (
          <>
            {name} by <Text>{by}</Text>
          </>
        ) : (
          name
        )}
        .
      </b>{" "}
      {grounds.deniedBy ? (
        <>
          The agent was told: <q>{meaning}</q>
        </>
      ) : (
        meaning
      )}
      {grounds.allowedBy && !isGranted(status) && (
        <p>
          It was allowed by the rule <RuleName {...grounds.allowedBy} linked={may.openRules} />,
          without asking a person.
        </p>
      )}
    </Notice>
  );
}

/** Where the proposal stands: why a person is asked, or how it went, and what to beware of. */
export function Standing({ packet }: { packet: Packet }): ReactNode {
  const { proposal, agent, precedents, sheet, may, holdup } = packet;
  const unused = !proposal.endedAt && !proposal.redeemedAt;
  return (
    <div className="grid grid-cols-1 gap-2">
      {may.spotCheck && (
        <Notice tone="accent">
          <b>Spot check: a rule allowed this, and it has already run.</b> Would you have approved
          it? Your answer neither runs nor undoes anything.
        </Notice>
      )}
      <Incident packet={packet} />
      {proposal.status === "pending" ? (
        <>
          <WhyAsked packet={packet} />
          <WhoDecides packet={packet} />
        </>
      ) : (
        <Result packet={packet} />
      )}
      {holdup && (
        <Notice tone="plain">
          <b>{proposal.redeemedAt ? "Countersign could not settle it." : "Not sent yet."}</b>{" "}
          <Text>{holdup.problem}</Text> The next try is at <Time at={holdup.nextTry} />.
        </Notice>
      )}
      {agent.paused && unused && (
        <Notice tone="warn">
          <b>The agent is paused,</b> and its grants cannot be used until it is resumed.
        </Notice>
      )}
      <SheetWarnings sheet={sheet} />
      <Warning precedent={precedents.alreadyDone} lead="Already done at">
        The identical action has run. Approving runs it a second time.
      </Warning>
      <Warning precedent={precedents.sameEffectDone} lead="Something like this ran at">
        Check that this does not repeat it.
      </Warning>
      <Warning precedent={precedents.unresolved} lead="An attempt has had an unknown outcome since">
        This cannot run until that one is reconciled, even with a fresh approval.
      </Warning>
      <Warning
        precedent={precedents.rejected}
        lead={`A proposal for this ${sheet.action.target ? "target" : "address, path or id"} was rejected at`}
      >
        Check that this is not a way around that answer.
      </Warning>
      <div>
        {may.makeRule && (
          <Link
            href={ruleFromUrl(proposal.id)}
            prefetch={false}
            className="float-right min-h-6 text-soft link"
          >
            Make a rule from this
          </Link>
        )}
        <Disclosure summary={<span className="font-medium">Why?</span>}>
          <Explanation key={proposal.status} id={proposal.id} linked={may.openRules} />
        </Disclosure>
      </div>
    </div>
  );
}

function Warning({
  precedent,
  lead,
  children,
}: {
  precedent?: Precedent;
  lead: string;
  children: string;
}): ReactNode {
  if (!precedent) return null;
  return (
    <Notice tone="warn">
      <b>
        {lead} <Time at={precedent.at} />.
      </b>{" "}
      {children}
      {precedent.row && (
        <p>
          <RowLink row={precedent.row} />
        </p>
      )}
    </Notice>
  );
}

/** Which description the packet was drawn from. */
export function Provenance({
  packet: { proposal, typeVersion, typeOutdated, may },
}: {
  packet: Packet;
}): ReactNode {
  const href = editorUrl(proposal.type);
  const since = typeOutdated && " It keeps that, although there is a newer description.";
  if (typeVersion > 0) {
    return (
      <p className="text-sm text-soft">
        Shown under version {typeVersion} of{" "}
        <Link href={href} prefetch={false} className="link">
          {proposal.type}
        </Link>
        .{since}
      </p>
    );
  }
  return (
    <p className="text-sm text-soft">
      Nobody had described {proposal.type}, so every field counts and it is taken as irreversible.
      {since}{" "}
      {may.describe && !typeOutdated && (
        <Link href={href} prefetch={false} className="font-medium text-ink link">
          Describe this action
        </Link>
      )}
    </p>
  );
}
