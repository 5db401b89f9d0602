import { Cable, Check, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Connected, ConnectorSummary } from "@/lib/connectors/list";
import { samples } from "@/lib/connectors/samples";
import { Code } from "../packet/artifacts/code";
import { EnvironmentTag } from "../packet/status";
import { ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Empty } from "../ui/empty";
import { Section } from "../ui/page";
import { Snippet } from "../ui/snippet";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { allOf, counted } from "../ui/words";
import { snippetOf } from "./agent-side";
import { Unrouted } from "./cautions";
import { ConnectorControls } from "./connector-controls";
import { newConnectorUrl } from "./connector-url";

const adminsOnly = <p className="text-sm text-soft">Only an admin can change connectors.</p>;

function NoConnectors({ children }: { children: ReactNode }): ReactNode {
  return (
    <Empty icon={Cable} title="No connectors yet">
      <p>
        Agents hold their own credentials for now. For money and production, a connector keeps the
        credential out of their reach.
      </p>
      {children}
    </Empty>
  );
}

function Heading({ type, environment }: Connected): ReactNode {
  return (
    <div className="mr-auto flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
      <h3 className="min-w-0 font-semibold wrap-anywhere">{type}</h3>
      <EnvironmentTag environment={environment} />
    </div>
  );
}

export function ConnectorList({
  summaries,
  editable,
}: {
  summaries: ConnectorSummary[];
  editable: boolean;
}): ReactNode {
  const next = editable ? (
    <div className="flex flex-wrap justify-center gap-2">
      {Object.entries(samples).map(([key, { name }]) => (
        <ButtonLink
          key={key}
          href={newConnectorUrl(key)}
          prefetch={false}
          aria-label={`Add: ${name}`}
        >
          <Plus aria-hidden /> {name}
        </ButtonLink>
      ))}
    </div>
  ) : (
    adminsOnly
  );
  if (summaries.length === 0) return <NoConnectors>{next}</NoConnectors>;
  return (
    <section className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <h2 className="text-sm font-semibold text-soft">
          {counted(summaries.length, "connector")}
        </h2>
        {next}
      </div>
      <ul className="divide-y rounded-xl border">
        {summaries.map((summary) => (
          <ConnectorRow key={summary.connector.id} {...{ summary, editable }} />
        ))}
      </ul>
    </section>
  );
}

function ConnectorRow({
  summary,
  editable,
}: {
  summary: ConnectorSummary;
  editable: boolean;
}): ReactNode {
  const { connector, source, hasCredential, savedAt, author = "the operator", unrouted } = summary;
  const { type, environment, agents } = connector;
  const abilities = {
    facts: connector.facts,
    "conditional write": connector.version,
    "look-up": connector.lookup,
    resend: connector.idempotency.keptFor,
  };
  return (
    <li
      aria-label={`${type} in ${environment}`}
      className="flex flex-wrap items-center gap-2 px-4 py-3"
    >
      <Heading {...{ type, environment }} />
      {editable && <ConnectorControls summary={summary} />}
      <div className="grid w-full grid-cols-1 gap-2">
        <p>
          Sends to <b className="font-semibold wrap-anywhere">{new URL(connector.url).host}</b> for{" "}
          <Text>{agents.includes("*") ? "every agent" : allOf(agents)}</Text>
          {!hasCredential && ", with no credential"}.{" "}
          <span className="text-sm text-soft">
            Saved by <Text>{author}</Text> at <Time at={savedAt} />.
          </span>
        </p>
        <p className="flex flex-wrap gap-1.5">
          {Object.entries(abilities).map(([name, has]) => (
            <Tag key={name} tone={has ? "good" : "plain"}>
              {has ? <Check aria-hidden /> : <Minus aria-hidden />}
              {has ? name : `no ${name}`}
            </Tag>
          ))}
        </p>
        <Unrouted {...{ type, unrouted }} />
        <div>
          <Disclosure summary={<span className="text-sm text-soft">How an agent calls it</span>}>
            <Snippet label="In the agent">{snippetOf(connector)}</Snippet>
          </Disclosure>
          <Disclosure summary={<span className="text-sm text-soft">Definition</span>}>
            <Code>{source}</Code>
          </Disclosure>
        </div>
      </div>
    </li>
  );
}

export function ConnectedList({ connected }: { connected: Connected[] }): ReactNode {
  if (connected.length === 0) return <NoConnectors>{adminsOnly}</NoConnectors>;
  return (
    <Section title="Countersign runs these itself">
      <ul className="divide-y rounded-xl border">
        {connected.map((one) => (
          <li key={`${one.type} ${one.environment}`} className="px-4 py-3">
            <Heading {...one} />
          </li>
        ))}
      </ul>
      {adminsOnly}
    </Section>
  );
}
