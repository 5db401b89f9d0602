import { useDeferredValue, useMemo, useState, type ReactNode } from "react";
import { Search } from "../../ui/search";

/** The positions of the items that contain what was typed, and the box to type it in. */
export function useFound(items: unknown[], label: string): [positions: number[], box: ReactNode] {
  const [typed, setTyped] = useState("");
  const wanted = useDeferredValue(typed.trim().toLowerCase());
  const positions = useMemo(
    () =>
      [...items.keys()].filter(
        (index) => !wanted || JSON.stringify(items[index]).toLowerCase().includes(wanted),
      ),
    [items, wanted],
  );
  const box = items.length > 12 && (
    <span className="ml-auto flex w-44">
      <Search label={label} value={typed} onChange={(event) => setTyped(event.target.value)} />
    </span>
  );
  return [positions, box];
}
