import { useState, type ReactNode } from "react";
import type { Assignment } from "@/lib/gate/proposal";
import type { Vacancy } from "@/lib/gate/vacancies";
import { Choice, Choices, Select } from "../ui/field";
import type { Typed } from "../ui/form";
import { Text } from "../ui/text";

export function typedAssignment({ text, list }: Typed): Assignment {
  return { route: text("route") || null, to: list("to") };
}

/** Chooses the people for one route's empty seats. */
export function VacancyInputs({ vacancies }: { vacancies: Vacancy[] }): ReactNode {
  const [picked, pick] = useState<string>();
  const vacancy = vacancies.find(({ route }) => route === picked) ?? vacancies[0];
  if (!vacancy) return null;
  const { route, seats, candidates } = vacancy;
  return (
    <>
      <input type="hidden" name="route" value={route ?? ""} />
      {vacancies.length > 1 && (
        <Select
          label="Route"
          className="max-w-80"
          value={route ?? ""}
          onChange={({ target }) => pick(target.value)}
        >
          {vacancies.map((one) => (
            <option key={one.route}>{one.route}</option>
          ))}
        </Select>
      )}
      <Choices
        key={route}
        legend={`Who is asked: choose at least ${seats}`}
        className="grid max-h-56 grid-cols-1 gap-0.5 overflow-y-auto p-0.5"
      >
        {candidates.map(({ id, name, email }) => (
          <Choice key={id} name="to" value={id}>
            <Text>{name}</Text> <span className="inline-block text-soft">{email}</span>
          </Choice>
        ))}
        {candidates.length < seats && (
          <p className="text-warn">Too few reviewers are eligible. An admin can add more people.</p>
        )}
      </Choices>
    </>
  );
}
