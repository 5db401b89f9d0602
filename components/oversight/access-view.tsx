import type { ReactNode } from "react";
import { mostUses, type AccessReview } from "@/lib/oversight/access-review";
import { Print } from "../history/proof-buttons";
import { DownloadLink } from "../ui/button";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import "./print.css";
import { Aside, Line, TypeAccessView } from "./type-access";

const abilities = {
  both: "proposes and executes",
  propose: "only proposes",
  execute: "only executes",
};

function People({ people }: { people: AccessReview["admins"] }): ReactNode {
  const named = people.map(({ name, email }) => (name === email ? name : `${name} (${email})`));
  return (
    <p>
      <Text>{named.join(", ") || "Nobody"}</Text>
    </p>
  );
}

export function AccessView(review: AccessReview): ReactNode {
  const { at, types, truncated, agents, admins, owners, provider } = review;
  const guardOnly = [...new Set(types.filter((one) => one.guardOnly).map(({ type }) => type))];
  return (
    <div id="printed" className="grid grid-cols-1 gap-6">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-sm text-soft">As of {at.slice(0, 16).replace("T", " ")} UTC</p>
        <div className="flex gap-2 print:hidden">
          <Print />
          <DownloadLink href="/history/access/json">Download JSON</DownloadLink>
        </div>
      </div>
      {truncated && (
        <Notice tone="warn">
          Of the types and environments that agents have proposed, only the first{" "}
          {mostUses.toLocaleString("en")} are listed.
        </Notice>
      )}
      {guardOnly.length > 0 && (
        <Notice tone="warn">
          <b>Relying on the guard alone:</b> <Text>{guardOnly.join(", ")}</Text>. Their agents hold
          the destination’s credential, so one that skips the guard is not stopped.
        </Notice>
      )}
      <Section title="Who and what can grant and execute">
        <Aside>
          {types.length === 0
            ? "No action type has been described or proposed yet."
            : "Every route that matches a call must be satisfied, by different people. A type or an environment that is not listed goes by the same routes and rules, and otherwise to its agent’s owner."}
        </Aside>
        <div className="grid grid-cols-1 gap-3 print:block print:space-y-3">
          {types.map((access) => (
            <TypeAccessView
              key={`${access.type} ${access.environment}`}
              access={access}
              agentCount={agents.length}
            />
          ))}
        </div>
      </Section>
      {agents.length > 0 && (
        <Section title="Agents and their live keys">
          <dl className="divide-y rounded-xl border">
            {agents.map(({ name, owner, paused, keys }) => (
              <Line
                key={name}
                term={
                  <>
                    <Text>{name}</Text> {paused && <Tag tone="warn">Paused</Tag>}
                  </>
                }
              >
                {keys.map(({ hint, scope, expires }, index) => (
                  <p key={index}>
                    <code className="text-sm">…{hint}</code> {abilities[scope]}
                    {expires && (
                      <>
                        , until <Time at={expires} />
                      </>
                    )}
                  </p>
                ))}
                {keys.length === 0 && <p>No key works</p>}
                <Aside>
                  Owned by <Text>{owner}</Text>.
                </Aside>
              </Line>
            ))}
          </dl>
        </Section>
      )}
      <Section title="Who can change all this">
        <dl className="divide-y rounded-xl border">
          <Line term="Admins">
            <People people={admins} />
            <Aside>
              People, routes, connectors, and everyone’s agents, action types and rules. They can
              also give a proposal that nobody can decide to any reviewer.
            </Aside>
          </Line>
          <Line term="Owners">
            <People people={owners} />
            <Aside>
              Their own agents, keys and action types, and rules that allow their agents where no
              route forbids it.
            </Aside>
          </Line>
          {provider && (
            <Line term="Identity provider">
              <p>
                Whoever manages the groups at <Text>{provider}</Text>
              </p>
              <Aside>Those groups give roles and teams.</Aside>
            </Line>
          )}
          <Line term="The operator">
            <p>
              Whoever can run the <code className="text-sm">countersign</code> command on the
              server, or write to its database
            </p>
            <Aside>Everything. Countersign cannot tell who they are.</Aside>
          </Line>
        </dl>
      </Section>
    </div>
  );
}
