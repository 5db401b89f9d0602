import Form from "next/form";
import type { ReactNode } from "react";
import type { Insights } from "@/lib/insights/open-insights";
import { periods } from "@/lib/insights/period";
import { Button } from "../ui/button";
import { Select } from "../ui/field";

export function Choose({ period, agent, agents }: Insights): ReactNode {
  return (
    <Form key={`${period} ${agent?.id}`} action="/insights" className="flex items-end gap-2">
      <Select label="Period" name="period" defaultValue={period} className="shrink-0">
        {Object.entries(periods).map(([value, { name }]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
      <Select label="Agent" name="agent" defaultValue={agent?.name} className="w-56">
        <option value="">All agents</option>
        {agents.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <Button type="submit">Show</Button>
    </Form>
  );
}
