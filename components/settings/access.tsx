import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { roles, type Role } from "@/lib/gate/authority";
import { Choice, Choices, Input } from "../ui/field";
import type { Typed } from "../ui/form";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { AccessForecast } from "./access-forecast";

const duties: Record<Role, string> = {
  reviewer: "decides what is routed to them",
  owner: "keeps their own agents, rules and action types",
  auditor: "reads everything, and changes nothing",
  admin: "manages people, routes and everyone’s rules",
};

export function RoleTags({ roles }: { roles: Role[] }): ReactNode {
  return roles.map((role) => <Tag key={role}>{role}</Tag>);
}

export function TeamTags({ teams }: { teams: string[] }): ReactNode {
  return teams.map((team) => (
    <Tag key={team} tone="accent">
      <Users role="img" aria-label="Team" />
      <Text>{team}</Text>
    </Tag>
  ));
}

/** A person's roles and teams, to choose among `teams`. `accessIn` reads what was chosen. */
export function AccessInputs({
  teams,
  held,
}: {
  teams: string[];
  /** With an email, these are someone's present ones, and what a change would do is shown. */
  held: { roles: Role[]; teams: string[]; email?: string };
}): ReactNode {
  const inputs = (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      <Choices legend="Roles">
        {roles.map((role) => (
          <Choice key={role} name="role" value={role} defaultChecked={held.roles.includes(role)}>
            <span className="font-medium">{role}</span>{" "}
            <span className="text-soft">{duties[role]}</span>
          </Choice>
        ))}
      </Choices>
      <div className="grid grid-cols-1 content-start gap-2">
        {teams.length > 0 && (
          <Choices legend="Teams" className="flex flex-wrap gap-x-4 gap-y-0.5">
            {teams.map((team) => (
              <Choice
                key={team}
                name="team"
                value={team}
                defaultChecked={held.teams.includes(team)}
              >
                <Text>{team}</Text>
              </Choice>
            ))}
          </Choices>
        )}
        <Input
          label="New team"
          name="team"
          className="sm:max-w-xs"
          placeholder="Optional"
          autoComplete="off"
          maxLength={100}
        />
      </div>
    </div>
  );
  return held.email ? <AccessForecast email={held.email}>{inputs}</AccessForecast> : inputs;
}

export function accessIn({ list }: Typed): { roles: string[]; teams: string[] } {
  return { roles: list("role"), teams: list("team").filter((team) => team.trim()) };
}
