import type { ReactNode } from "react";
import type { TypeAccess } from "@/lib/oversight/access-review";
import type { Decider, Way } from "@/lib/oversight/ways-to-grant";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { allOf } from "../ui/words";

/** One line of a review: what it is about, and the answer. */
export function Line({ term, children }: { term: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid break-inside-avoid grid-cols-1 gap-x-4 px-4 py-2.5 md:grid-cols-[13rem_minmax(0,1fr)] print:grid-cols-[10rem_minmax(0,1fr)]">
      <dt className="font-semibold">{term}</dt>
      <dd className="grid grid-cols-1 content-start gap-0.5">{children}</dd>
    </div>
  );
}

export function Aside({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-sm text-soft">{children}</p>;
}

const provisos: Record<Decider["provided"][number], string> = {
  escalated: "once it escalates",
  named: "if it is on their behalf",
  passkey: "once they add a passkey",
};

function People({ people }: { people: Decider[] }): ReactNode {
  const named = people.map(({ name, provided }) =>
    provided.length > 0 ? `${name} (${allOf(provided.map((one) => provisos[one]))})` : name,
  );
  return (
    <p>
      <Text>{named.join(", ") || "Nobody"}</Text>
    </p>
  );
}

function termOf({ kind, name }: Way): string {
  return kind === "owner"
    ? "Agent’s owner"
    : `${{ route: "Route", rule: "Allow rule", denial: "Deny rule" }[kind]}: ${name}`;
}

function Details({ way }: { way: Way }): ReactNode {
  switch (way.kind) {
    case "owner":
      return (
        <>
          <People people={way.people} />
          {!way.always && <Aside>Only where no route’s conditions hold.</Aside>}
        </>
      );
    case "route":
      return (
        <>
          <People people={way.people} />
          {way.people.length < way.approvals && (
            <p>
              <Tag tone="warn">Too few people to satisfy it</Tag>
            </p>
          )}
          <Aside>
            <Text>{way.terms}</Text>
          </Aside>
        </>
      );
    case "rule":
      return (
        <>
          <p>
            <Text>{way.terms}</Text>
          </p>
          <Aside>
            Owned by <Text>{allOf(way.owners)}</Text>. Review by <Time at={way.reviewBy} />.{" "}
            {way.expires && (
              <>
                Expires <Time at={way.expires} />.{" "}
              </>
            )}
            Stops after {way.stopsAfter}.
          </Aside>
        </>
      );
    case "denial":
      return (
        <p>
          Nobody can grant it. <Text>{way.terms}</Text>
        </p>
      );
  }
}

export function TypeAccessView({
  access,
  agentCount,
}: {
  access: TypeAccess;
  agentCount: number;
}): ReactNode {
  const { type, environment, described, ways, connector, audience, guardOnly, executors } = access;
  const among = (agents: string[]): string =>
    agents.length === agentCount && agentCount > 1 ? "every agent" : allOf(agents) || "no agent";
  return (
    <article aria-label={`${type} in ${environment}`} className="rounded-xl border">
      <header className="flex break-after-avoid flex-wrap items-baseline gap-x-2 gap-y-1 rounded-t-xl border-b bg-page px-4 py-2">
        <h3 className="mr-auto min-w-0">
          <b className="font-mono text-sm font-semibold">
            <Text>{type}</Text>
          </b>{" "}
          <span className="text-sm text-soft">
            in <Text>{environment}</Text>
          </span>
        </h3>
        {!described && <Tag>{type.includes("*") ? "Any type that fits" : "Undescribed"}</Tag>}
        <Tag tone={guardOnly ? "warn" : "good"}>
          {guardOnly ? "Guard alone" : connector ? "Connector" : "Action token"}
        </Tag>
      </header>
      <dl className="divide-y">
        {[...new Set(ways.map(termOf))].map((term) => (
          <Line key={term} term={<Text>{term}</Text>}>
            {ways
              .filter((way) => termOf(way) === term)
              .map((way, index) => (
                <div key={index} className="not-first:pt-1.5">
                  <Details way={way} />
                  <Aside>
                    For <Text>{among(way.agents)}</Text>.
                  </Aside>
                </div>
              ))}
          </Line>
        ))}
        <Line term="Executed by">
          <p>
            <Text>
              {connector ? `Countersign alone, at ${connector}` : `The keys of ${among(executors)}`}
            </Text>
          </p>
          {audience && (
            <Aside>
              With an action token for <Text>{audience}</Text>, which must check it.
            </Aside>
          )}
        </Line>
      </dl>
    </article>
  );
}
