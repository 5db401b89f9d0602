import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { roles } from "@/lib/gate/authority";
import type { Mapping } from "@/lib/people/sign-on/provider";
import { Button } from "../ui/button";
import { Choice, Choices, Input } from "../ui/field";
import { ListInput } from "../ui/list-input";

export function MappingList({
  mappings,
  onMappings,
}: {
  mappings: Mapping[];
  onMappings: (mappings: Mapping[]) => void;
}): ReactNode {
  return (
    <>
      {mappings.map((mapping, index) => {
        const change = (part: Partial<Mapping>): void =>
          onMappings(mappings.with(index, { ...mapping, ...part }));
        return (
          <fieldset
            key={index}
            aria-label={`Group ${index + 1}`}
            className="grid min-w-0 gap-3 rounded-xl border p-3 sm:grid-cols-2"
          >
            <Input
              label="Group"
              hint="Exactly as the provider sends it."
              required
              value={mapping.group}
              onChange={({ target }) => change({ group: target.value })}
            />
            <ListInput
              label="Teams"
              hint="One to a line. Naming a new team creates it."
              items={mapping.teams}
              onItems={(teams) => change({ teams })}
            />
            <div className="flex flex-wrap items-end justify-between gap-3 sm:col-span-2">
              <Choices legend="Roles" className="flex flex-wrap gap-x-4 gap-y-0.5">
                {roles.map((role) => (
                  <Choice
                    key={role}
                    checked={mapping.roles.includes(role)}
                    onChange={({ target }) =>
                      change({
                        roles: roles.filter((one) =>
                          one === role ? target.checked : mapping.roles.includes(one),
                        ),
                      })
                    }
                  >
                    {role}
                  </Choice>
                ))}
              </Choices>
              <Button small onClick={() => onMappings(mappings.toSpliced(index, 1))}>
                Remove group
              </Button>
            </div>
          </fieldset>
        );
      })}
      <Button
        small
        className="justify-self-start"
        onClick={() => onMappings([...mappings, { group: "", roles: [], teams: [] }])}
      >
        <Plus aria-hidden /> Add a group
      </Button>
    </>
  );
}
