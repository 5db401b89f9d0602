import { ListFilter } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import { Select } from "../ui/field";
import { Search } from "../ui/search";
import { useInbox } from "./inbox-context";
import { setFilter } from "./inbox-tabs";

const facets = { agent: "Agent", environment: "Environment", type: "Action type" } as const;
const names = Object.keys(facets) as (keyof typeof facets)[];

export function useIsFiltered(): boolean {
  const query = useSearchParams();
  return ["q", ...names].some((name) => query.get(name));
}

export function clearFilters(): void {
  setFilter(Object.fromEntries(["q", ...names].map((name) => [name, ""])));
}

/** The search box, the filters behind their button, and whatever else shares that line. */
export function InboxFilters({ children }: { children: ReactNode }): ReactNode {
  const query = useSearchParams();
  const { choices } = useInbox().inbox;
  const chosen = names.filter((name) => query.get(name)).length;
  const [open, setOpen] = useState(chosen > 0);
  // The address follows the keys a moment later, so while the box has the focus it leads.
  const [typing, setTyping] = useState<string>();
  return (
    <div className="grid shrink-0 grid-cols-1 gap-2 border-b px-4 py-2">
      <div className="flex gap-1.5">
        <Search
          id="inbox-search"
          label="Search"
          value={typing ?? query.get("q") ?? ""}
          onChange={({ target: { value } }) => {
            setTyping(value);
            setFilter({ q: value });
          }}
          onBlur={() => setTyping(undefined)}
          onKeyDown={({ key, currentTarget }) =>
            (key === "Enter" || key === "Escape") && currentTarget.blur()
          }
        />
        <Button
          small
          aria-label={chosen > 0 ? `${chosen} Filters` : "Filters"}
          title="Filters"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <ListFilter aria-hidden className="text-soft" />
          {chosen > 0 && chosen}
        </Button>
        {children}
      </div>
      {open && (
        <div className="grid grid-cols-3 gap-1.5">
          {names.map((name) => {
            const value = query.get(name) ?? "";
            return (
              <Select
                key={name}
                label={facets[name]}
                value={value}
                onChange={(event) => setFilter({ [name]: event.target.value })}
              >
                {[...new Set(["", ...choices[name], value])].map((choice) => (
                  <option key={choice} value={choice}>
                    {choice || "Any"}
                  </option>
                ))}
              </Select>
            );
          })}
        </div>
      )}
    </div>
  );
}
