import Form from "next/form";
import type { ReactNode } from "react";
import { kindNames } from "@/lib/oversight/change-kinds";
import type { ChangeFilter } from "@/lib/oversight/list-changes";
import { Button } from "../ui/button";
import { Input, Select } from "../ui/field";

export function ChangeFilters({
  filter: { kind, person, from, to },
  people,
}: {
  filter: ChangeFilter;
  people: Record<"id" | "name" | "email", string>[];
}): ReactNode {
  return (
    <Form
      key={[kind, person, from, to].join()}
      action="/history/changes"
      prefetch={false}
      aria-label="Filters"
      className="grid grid-cols-2 items-end gap-3 max-sm:*:nth-[-n+2]:col-span-2 lg:grid-cols-[3fr_3fr_2fr_2fr_auto]"
    >
      <Select label="Kind" name="kind" defaultValue={kind}>
        <option value="">All but openings and sign-ins</option>
        <option value="all">Everything</option>
        {Object.entries(kindNames).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
      <Select label="By or about" name="person" defaultValue={person}>
        <option value="">Anyone</option>
        <option value="operator">The operator</option>
        {people.map(({ id, name, email }) => (
          <option key={id} value={id}>
            {name === email ? email : `${name} (${email})`}
          </option>
        ))}
      </Select>
      <Input label="From (UTC)" type="date" name="from" defaultValue={from} />
      <Input label="To (UTC)" type="date" name="to" defaultValue={to} />
      <Button type="submit" className="max-lg:col-span-2">
        Filter
      </Button>
    </Form>
  );
}
